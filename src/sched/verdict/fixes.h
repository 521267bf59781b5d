/* Fixes in another scheduler's own options: each number in the request is changed until the job can
 * run. */
#ifndef SC_SCHED_VERDICT_FIXES_H
#define SC_SCHED_VERDICT_FIXES_H

#include "sched/case.h"

void sc_find_foreign_fixes(ScResult *result, const ScForeign *job, const ScCluster *cluster,
                           const ScContext *context);

#endif
