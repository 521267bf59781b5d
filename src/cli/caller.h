/* Judging a job of the user who runs slotcalc. */
#ifndef SC_CLI_CALLER_H
#define SC_CLI_CALLER_H

#include "eval/evaluate.h"

/* As sc_evaluate. But where the groups of a login would stop the job, the directory is asked, in
 * `arena`, and `context` keeps its answer. */
ScResult *sc_evaluate_for_caller(ScArena *arena, const ScRequest *request, const ScCluster *cluster,
                                 ScContext *context, GError **error);

#endif
