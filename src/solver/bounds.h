/* One part by itself, in time that depends on the kinds of host and not on their number. The bounds
 * are always safe, and for most layouts they are exact. */
#ifndef SC_SOLVER_BOUNDS_H
#define SC_SOLVER_BOUNDS_H

#include "solver/problem.h"

typedef struct {
    gboolean feasible, exact;
    gint64 capacity; /* the most tasks that could be placed, up to the part's own most */
    ScRange slots, hosts;
} ScBounds;

/* Leaves the puzzle's tallies aside. */
ScBounds sc_bound_term(const ScProblem *problem, guint term);
/* No placement of the part takes less of the tally than this. INFINITY if it has none. */
double sc_bound_least(const ScProblem *problem, guint term, const ScJobCap *job_cap);

#endif
