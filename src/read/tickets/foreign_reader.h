/* How the jobs of other schedulers are found in a ticket. */
#pragma once

#include "read/jobs/draft.h"

/* A reader for the jobs of other schedulers, which is offered each line first. */
typedef struct {
    /* Returns the state that the other functions take. */
    void *(*start)(ScDraftReceiver *receive, void *data);
    /* Returns TRUE if the line belongs to such a job and to nothing else. `command` is what was
     * typed if the line is a prompt, and otherwise NULL. */
    gboolean (*read_line)(void *state, const char *text, const char *command);
    /* Returns the prefix of any directives that belong to no job so far, or NULL. */
    const char *(*unused_prefix)(const void *state);
    /* Returns the command, such as "squeue", that printed a table in the text; or NULL. */
    const char *(*table_command)(const void *state);
    /* Delivers the remaining jobs and frees the state. A submission without a listed job counts
     * only if `alone` says that the text has no other jobs. */
    void (*finish)(void *state, gboolean alone);
} ScForeignJobReader;
