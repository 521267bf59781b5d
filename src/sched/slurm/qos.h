/* A Slurm job against the limits of its QOS, where the output of sacctmgr is known. */
#ifndef SC_SCHED_SLURM_QOS_H
#define SC_SCHED_SLURM_QOS_H

#include "eval/evaluate.h"

/* The limit on `resource` (cpu, node or mem) in `column`, as a reason that is "never" if the job
 * alone is above it, and else "waits". NULL if it is not known. `qos` may be NULL. */
ScReason *sc_qos_limit(ScResult *result, const ScCluster *cluster, const char *qos,
                       const char *column, const char *resource);
/* Makes the verdict "never" if the job alone is above any limit. Returns whether one is known. */
gboolean sc_qos_judge(ScResult *result, const ScCluster *cluster, const char *qos);

#endif
