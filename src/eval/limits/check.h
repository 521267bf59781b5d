/* A job that the hosts could hold, against its limits. */
#ifndef SC_EVAL_LIMITS_CHECK_H
#define SC_EVAL_LIMITS_CHECK_H

#include "eval/hosts/problem_build.h"

/* Adds to `plan` a reason for each of `caps` (ScCap) that no placement meets, or else one for those
 * that no placement meets together. Returns the puzzle under all of them. */
ScProblem sc_check_caps(const ScProblemBuild *build, ScPlan *plan, ScList caps);

#endif
