/* The calls that every way into slotcalc ends in, for a request or a job of any scheduler. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

/* The request must be finalized. NULL if a figure is past one of slotcalc's limits. */
ScResult *sc_evaluate(const ScRequest *request, const ScCluster *cluster, const ScContext *context,
                      GError **error);
/* The same for a job that has been submitted to a scheduler other than LSF. */
ScResult *sc_explain_foreign(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                             GError **error);
