/* The result for a job that bsub refused, or for a change that bmod or bswitch refused. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

/* `job` must have a refusal. The verdict is always "rejected". Fails as sc_evaluate_bsub does. */
ScResult *sc_explain_refused(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                             GError **error);
