/* Finds jobs in a text such as a help desk ticket: in any form of bjobs output, and in bsub lines
 * and scripts. */
#pragma once

#include "read/commands/command_reader.h"
#include "read/jobs/matcher.h"
#include "read/tickets/foreign_reader.h"

/* Calls `visit`, which may be NULL, for each job in the stream, and holds only one job at a time.
 * `commands` are the commands to recognise at prompts.
 *
 * If `rest` is not NULL, each line is appended to it, so that output about the cluster can be read
 * from it later. A line that belongs to a job is appended as an empty line. If the text has
 * another scheduler's table but no job, a prompt with that table's command is appended too.
 *
 * Returns the number of jobs, or -1 on an error. A line that is too long, broken JSON or an ERROR
 * record is an error if no job is found. Otherwise it becomes a warning on a job near it. If
 * `note_damage` is not NULL, it is called for each of these and for each damaged record instead. */
gint64 sc_find_jobs(const ScCommandReader *commands, const ScForeignJobReader *foreign,
                    ScLineStream *stream, ScJobVisitor *visit, ScDamageVisitor *note_damage,
                    void *data, GString *rest, GError **error);
