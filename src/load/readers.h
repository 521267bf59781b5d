/* Reads the output of commands, and jobs, with the readers of all schedulers. */
#pragma once

#include "cluster/records.h"
#include "read/tickets/jobs.h"

extern const ScCommandReader sc_command_readers[];

/* sc_read_commands and sc_find_jobs, which describe the arguments, with all the readers. */
guint sc_read_output(ScRecords *records, const char *text, const char *name, ScRank rank);
gint64 sc_read_jobs(ScLineStream *stream, ScJobVisitor *visit, void *data, GString *rest,
                    GError **error);
/* The same for a long history of jobs, in which a damaged record is counted and is no error. */
gint64 sc_read_history(ScLineStream *stream, ScJobVisitor *visit, ScDamageVisitor *note_damage,
                       void *data, GError **error);
