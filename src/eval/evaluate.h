/* Evaluating a request for LSF. Every way into slotcalc ends in this call. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

/* The request must be finalized. NULL if a figure is past one of slotcalc's limits. */
ScResult *sc_evaluate_bsub(const ScRequest *request, const ScCluster *cluster,
                           const ScContext *context, GError **error);
