/* The verdict on a job that has been submitted to Slurm or Grid Engine. */
#ifndef SC_SCHED_VERDICT_EXPLAIN_H
#define SC_SCHED_VERDICT_EXPLAIN_H

#include "eval/evaluate.h"

/* Fails as sc_evaluate does. */
ScResult *sc_explain_foreign(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                             GError **error);

/* explain_slurm.c: for a job that has not started. */
void sc_explain_slurm_wait(ScResult *result, const ScCluster *cluster);

#endif
