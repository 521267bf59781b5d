/* The exact answer to any problem that is small enough. */
#ifndef SC_SOLVER_SEARCH_H
#define SC_SOLVER_SEARCH_H

#include "solver/problem.h"

typedef struct {
    ScTruth feasible; /* SC_MAYBE: it would have taken too long */
    ScRange slots, hosts;
    ScInterval memory;
    ScList allocations; /* ScShare: one placement with the fewest tasks */
} ScSearchResult;

/* The result's `allocations` are stored in `arena`. */
ScSearchResult sc_search(ScArena *arena, const ScProblem *problem);

#endif
