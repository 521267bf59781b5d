/* Fixes in another scheduler's own options: each number in the request is changed until the job can
 * run. */
#pragma once

#include "sched/case.h"

void sc_find_foreign_fixes(ScResult *result, const ScForeign *job, const ScCluster *cluster,
                           const ScContext *context);
/* Offers, for a job that has ended, the first of the `choices` that can run. Each is a list of
 * ScForeignChange. */
void sc_offer_next_run(ScResult *result, ScList choices, const ScCluster *cluster,
                       const ScContext *context);
