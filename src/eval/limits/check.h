/* Checks a job against its limits, on idle hosts. */
#ifndef SC_EVAL_LIMITS_CHECK_H
#define SC_EVAL_LIMITS_CHECK_H

#include "eval/hosts/problem_build.h"

/* Adds to `plan` a reason for each of `caps` (ScCap) that no placement meets, or else one reason
 * for those that no placement meets together. Returns the problem under all of them. */
ScProblem sc_check_limits(const ScProblemBuild *build, ScPlan *plan, ScList caps);

#endif
