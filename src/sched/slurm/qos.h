/* The limits of a Slurm QOS, from the output of sacctmgr, as limit records. */
#pragma once

#include "cluster/cluster.h"
#include "result/result.h"

/* The reason that compares the job with the limit which a pending reason such as
 * "QOSMaxCpuPerUserLimit" names in `column`. NULL if that limit is not known. */
ScReason *sc_qos_reason(ScResult *result, const ScCluster *cluster, const char *qos,
                        const char *column, const char *pending_reason);
/* Makes the verdict "never" if the job by itself is above any limit of `qos`, which may be NULL. */
void sc_qos_check(ScResult *result, const ScCluster *cluster, const char *qos);
