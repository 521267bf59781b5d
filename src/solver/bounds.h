/* Lower and upper bounds for one term, as if the job had no other terms. The true figures always
 * lie within the bounds, and for most layouts they equal them. */
#pragma once

#include "solver/problem.h"

typedef struct {
    gboolean feasible, exact;
    gint64 capacity; /* the most tasks that fit, but no more than the term asks for */
    ScRange slots, hosts;
} ScBounds;

/* Ignores the job caps. */
ScBounds sc_bound_term(const ScProblem *problem, guint term);
/* Every placement of the term takes at least this much of `job_cap`. INFINITY if there is none. */
double sc_bound_least(const ScProblem *problem, guint term, const ScJobCap *job_cap);
