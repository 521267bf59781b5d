/* One legal placement, found quickly by taking the cheapest hosts first. It may miss one that
 * exists. */
#ifndef SC_SOLVER_GREEDY_H
#define SC_SOLVER_GREEDY_H

#include "solver/problem.h"

/* ScShare for each part's fewest tasks, within all tallies; empty if none was found. */
ScList sc_place_greedily(ScArena *arena, const ScProblem *problem);

#endif
