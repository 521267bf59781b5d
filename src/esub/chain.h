/* The esubs that LSF runs for one job, and the place of slotcalc among them. */
#pragma once

#include "esub/settings.h"

/* The lists hold file names, such as "esub.mem". */
typedef struct {
    ScList order; /* all of them, in the order in which they run */
    ScList own;   /* those that are slotcalc */
    ScList later; /* the others that run after this one, or may do so */
} ScEsubChain;

/* `name` is the file name under which slotcalc runs; NULL stands for the last of its own.
 * `additional` is the job's -a, or NULL. */
ScEsubChain sc_esub_chain(ScArena *arena, const ScHookSettings *settings,
                          const char *const *environment, const char *name, const char *additional);
