/* What the reason, the start time and the fair share of a pending Slurm job mean for it. */
#pragma once

#include "cluster/cluster.h"
#include "result/result.h"

void sc_slurm_explain_pending(ScResult *result, const ScCluster *cluster);
