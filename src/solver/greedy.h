/* Looks quickly for one valid placement. It may find none although one exists. */
#ifndef SC_SOLVER_GREEDY_H
#define SC_SOLVER_GREEDY_H

#include "solver/problem.h"

/* A placement (ScShare) of each term's minimum of tasks within all job caps; or an empty list. */
ScList sc_place_greedily(ScArena *arena, const ScProblem *problem);

#endif
