/* Evaluates another scheduler's request through the nearest bsub options. On an LSF cluster those
 * options are evaluated as they stand. Anywhere else the request is evaluated by the rules of its
 * own scheduler, and the result has that scheduler's vocabulary. */
#pragma once

#include "sched/verdict/scheduler_rules.h"

/* The result has no suggestions in the scheduler's own options. Fails as sc_evaluate_bsub does. */
ScResult *sc_evaluate_translated(const ScRequest *request, const ScCluster *cluster,
                                 const ScContext *context, GError **error);
