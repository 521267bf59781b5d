/* Finds jobs in a text such as a help desk ticket: in any form of bjobs output, and in bsub lines
 * and scripts. */
#pragma once

#include "read/commands/command_reader.h"
#include "read/jobs/matcher.h"

/* A reader for the jobs of other schedulers, which is offered each line first. */
typedef struct {
    /* Returns the state that the other functions take. */
    void *(*start)(ScDraftReceiver *receive, void *data);
    /* Returns TRUE if the line belongs to such a job and to nothing else. `command` is what was
     * typed if the line is a prompt, and otherwise NULL. */
    gboolean (*read_line)(void *state, const char *text, const char *command);
    /* Returns the prefix of any directives that belong to no job so far, or NULL. */
    const char *(*unused_prefix)(const void *state);
    /* Delivers the remaining jobs and frees the state. A submission without a listed job counts
     * only if `alone` says that the text has no other jobs. */
    void (*finish)(void *state, gboolean alone);
} ScForeignJobReader;

/* Calls `visit`, which may be NULL, for each job in the stream, and holds only one job at a time.
 * `commands` are the commands to recognise at prompts.
 *
 * If `rest` is not NULL, each line is appended to it, so that output about the cluster can be read
 * from it later. A line that belongs to a job is appended as an empty line.
 *
 * Returns the number of jobs, or -1 on an error. A line that is too long, broken JSON or an ERROR
 * record is an error if no job is found. Otherwise it becomes a warning on a job near it. */
gint64 sc_find_jobs(const ScCommandReader *commands, const ScForeignJobReader *foreign,
                    ScLineStream *stream, ScJobVisitor *visit, void *data, GString *rest,
                    GError **error);
