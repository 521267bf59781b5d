/* How much of a job's limits other jobs are using now. That can delay the job, but never stop it
 * for good. */
#ifndef SC_EVAL_LIMITS_USAGE_H
#define SC_EVAL_LIMITS_USAGE_H

#include "eval/hosts/problem_build.h"

/* Lowers the job caps of `problem` to what is left of `caps` (ScCap). If the job must then wait,
 * adds the reasons to `plan`. */
void sc_apply_usage(const ScProblemBuild *build, ScPlan *plan, ScList caps, ScProblem *problem);

#endif
