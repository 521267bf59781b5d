/* The verdict on a job that qstat shows pending. It waits only if something shows what for. */
#pragma once

#include "cluster/cluster.h"
#include "result/result.h"

void sc_grid_explain_pending(ScResult *result, const ScCluster *cluster);
