/* The limits that apply to a job: finding them, checking them, and what is in use of them. */
#pragma once

#include "eval/evaluation.h"
#include "eval/hosts/problem_build.h"

/* In match.c. Finds the limits that apply to one job, and turns each into a cap on the job or on
 * each host. ScCap: those for the job's user, queue, project and application. */
ScList sc_find_caps(ScEvaluation *eval);

/* In check.c. Checks a job against its limits, on idle hosts. Adds to `plan` a reason for each of
 * `caps` (ScCap) that no placement meets, or else one reason for those that no placement meets
 * together. Returns the problem under all of them. */
ScProblem sc_check_limits(const ScProblemBuild *build, ScPlan *plan, ScList caps);

/* In usage.c. How much of a job's limits other jobs are using now. That can delay the job, but
 * never stop it for good. Lowers the job caps of `problem` to what is left of `caps` (ScCap). If
 * the job must then wait, adds the reasons to `plan`. */
void sc_apply_usage(const ScProblemBuild *build, ScPlan *plan, ScList caps, ScProblem *problem);
