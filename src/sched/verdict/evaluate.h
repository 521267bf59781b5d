/* Judging another scheduler's request through its nearest bsub options. */
#ifndef SC_SCHED_VERDICT_EVALUATE_H
#define SC_SCHED_VERDICT_EVALUATE_H

#include "eval/evaluate.h"

/* Against an LSF cluster the options are judged as they stand. Against anything else the request
 * is judged by its own scheduler's rules, and reported in its words. Fails as sc_evaluate does. */
ScResult *sc_judge_foreign(const ScRequest *request, const ScCluster *cluster,
                           const ScContext *context, GError **error);

/* foreign_suggest.c: ways out in the scheduler's own options, where its own rules were used. */
void sc_suggest_foreign(ScResult *result, const ScCluster *cluster, const ScContext *context);

/* The parallel environment that the job names, or NULL. */
const ScRecord *sc_environment_of(const ScForeign *job, const ScCluster *cluster);

#endif
