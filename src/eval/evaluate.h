/* Evaluating a request for LSF. Every way into slotcalc ends in this call. */
#pragma once

#include "eval/evaluation.h"

/* The request must be finalized. NULL if a figure is past one of slotcalc's limits. */
ScResult *sc_evaluate_bsub(const ScRequest *request, const ScCluster *cluster,
                           const ScContext *context, GError **error);
/* The same without suggestions. sc_find_fixes can add them later. */
ScEvaluation *sc_judge_bsub(const ScRequest *request, const ScCluster *cluster,
                            const ScContext *context, GError **error);
