/* States a plan and its candidate hosts as a problem for the solver, which knows only numbers. */
#pragma once

#include "eval/hosts/built_problem.h"

ScProblemBuild *sc_build_problem(ScEvaluation *eval, const ScPlan *plan, ScCandidates candidates);
/* The index of a resource in the problem, or -1 if the job does not reserve it. */
int sc_build_resource(const ScProblemBuild *build, const char *name);
gboolean sc_build_is_gpus(const ScProblemBuild *build, int resource);
/* The classes that are surely in `hosts`. The next call overwrites them. */
ScPool sc_build_classes_in(const ScProblemBuild *build, const ScHostSet *hosts);
/* A lasting copy of the same, as the pool of a job cap; NULL if it has all classes. */
const ScPool *sc_build_pool(const ScProblemBuild *build, const ScHostSet *hosts);

/* Lowers the tasks that each term can have on the class, after its slots or room were lowered.
 * `bounds` has an entry for each term, or is NULL. */
void sc_refit_class(const ScProblem *problem, ScHostClass *host_class, ScTaskBounds *bounds);
