/* The exact answer for any puzzle, host by host, where that is cheap enough. */
#ifndef SC_SOLVER_SEARCH_H
#define SC_SOLVER_SEARCH_H

#include "solver/problem.h"

typedef struct {
    ScTruth feasible; /* SC_MAYBE: it would have taken too long */
    ScRange slots, hosts;
    ScInterval memory;
    ScList shares; /* ScShare: one placement with the fewest tasks */
} ScSearch;

/* `shares` are stored in `arena`. */
ScSearch sc_search(ScArena *arena, const ScProblem *problem);

#endif
