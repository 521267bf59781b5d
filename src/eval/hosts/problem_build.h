/* States a plan and its candidate hosts as a problem for the solver, which knows only numbers. */
#pragma once

#include "eval/hosts/built_problem.h"

ScProblemBuild *sc_build_problem(ScEvaluation *eval, const ScPlan *plan, ScCandidates candidates);
/* The index of a resource in the problem, or -1 if the job does not reserve it. */
int sc_build_resource(const ScProblemBuild *build, const char *name);
gboolean sc_build_is_gpus(const ScProblemBuild *build, int resource);
/* For each host class, whether it is surely in `hosts`; NULL if all are. */
const gboolean *sc_build_pool(const ScProblemBuild *build, const ScHostSet *hosts);

/* Lowers the tasks that each term can have on the class, after its slots or room were lowered.
 * `bounds` has an entry for each term, or is NULL. */
void sc_refit_class(const ScProblem *problem, ScHostClass *host_class, ScTaskBounds *bounds);
