/* How many tasks each alternative of -R has, and each of its terms. */
#ifndef SC_EVAL_SUBMIT_TASK_COUNT_H
#define SC_EVAL_SUBMIT_TASK_COUNT_H

#include "eval/evaluation.h"

/* Adds a plan to the result for each alternative that agrees with -n. If none does, adds an error.
 */
void sc_plan_tasks(ScEvaluation *eval);
/* The sum of the counts that are written before a branch's terms. */
gint64 sc_branch_counted(const ScBranch *branch);

#endif
