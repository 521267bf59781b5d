/* Rewords statements for a reply that a helpdesk sends to a user. That user has not run slotcalc,
 * and does not know the cluster's files or settings. */
#pragma once

#include "result/statement.h"
#include "result/vocabulary.h"

/* A copy of `statement` and its parts, in which the helpdesk speaks ("we"), and which names no file
 * and no option of slotcalc. NULL if `statement` is NULL. */
const ScStatement *sc_plain(ScArena *arena, const ScStatement *statement);
ScList sc_plain_list(ScArena *arena, ScList statements);
/* For a statement of what was not checked: the commands of LSF that show it and that any user can
 * run, as strings. `job_id` may be NULL. */
ScList sc_plain_commands(ScArena *arena, const ScStatement *not_checked, const char *job_id);
/* The commands to ask for if none of those is known. `scheduler_id` is "lsf", "slurm" and so on. */
ScList sc_plain_usual_commands(ScArena *arena, const char *scheduler_id, const char *job_id);
