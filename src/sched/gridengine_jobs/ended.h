/* Why a job that qacct shows has failed or was killed, and what to ask for next time. */
#pragma once

#include "cluster/cluster.h"
#include "result/result.h"

/* The hook `explain_end` of ScForeignRules. */
ScList sc_grid_explain_end(ScResult *result, const ScCluster *cluster);
