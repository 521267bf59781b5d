/* The changes that earlier esubs have made to a job. bsub applies them only after all esubs have
 * run, so the parameter file does not have them. */
#pragma once

#include "esub/params.h"

/* What IBM does not document about the changes. A set of these is one reading of them. */
typedef enum {
    /* A line that volclava ignores, such as a string without quotes, counts as it was meant. */
    SC_CHANGES_AS_MEANT = 1 << 0,
    /* A changed LSB_DEFAULTQUEUE, or the like, comes too late for bsub. */
    SC_CHANGES_KEEP_DEFAULTS = 1 << 1,
} ScChangesReading;

/* The texts of LSB_SUB_MODIFY_FILE and LSB_SUB_MODIFY_ENVFILE; NULL if one cannot be read. */
typedef struct {
    const char *options, *variables;
} ScEsubChanges;

typedef struct {
    ScEsubParams params;
    const char *const *environment;
    gboolean changed; /* an option that slotcalc reads, or a default for one, was set */
    guint unclear;    /* each ScChangesReading that could give another job */
} ScChangedJob;

/* Reads the two files. One that is not named or does not exist is empty. */
ScEsubChanges sc_esub_changes_read(ScArena *arena, const char *const *environment);
/* Returns a copy of the job, in the arena of `params`, with the changes made. The likeliest
 * `reading` is 0. What cannot be understood adds an assumption. */
ScChangedJob sc_esub_changes_apply(ScEsubChanges changes, const ScEsubParams *params,
                                   const char *const *environment, guint reading);
