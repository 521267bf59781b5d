/* The hosts that -m or a queue's HOSTS marks with "!". A job gets one of them, as its first host.
 */
#pragma once

#include "eval/hosts/problem_build.h"

/* Adds that rule to `problem`. Returns a reason if it alone leaves the job no placement; else NULL.
 */
ScReason *sc_require_first_host(const ScProblemBuild *build, ScProblem *problem);
