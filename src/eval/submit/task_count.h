/* How many tasks each alternative, and each of its terms, stands for. */
#ifndef SC_EVAL_SUBMIT_TASK_COUNT_H
#define SC_EVAL_SUBMIT_TASK_COUNT_H

#include "eval/evaluation.h"

/* Adds a plan to the result for each alternative that agrees with -n. If none does, adds a fault.
 */
void sc_plan_tasks(ScEvaluation *eval);

/* The sum of a branch's written counts. */
gint64 sc_branch_counted(const ScBranch *branch);

#endif
