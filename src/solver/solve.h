/* The questions asked of a puzzle. Each takes the cheapest method that settles it, and otherwise
 * errs towards "it may fit". */
#ifndef SC_SOLVER_SOLVE_H
#define SC_SOLVER_SOLVE_H

#include "solver/bounds.h"

typedef struct {
    gboolean feasible; /* FALSE only when that is proved */
    gboolean exact;    /* otherwise the ranges are safe bounds */
    ScRange slots, hosts;
    ScInterval memory;
    const ScBounds *terms;
} ScSpread;

/* The least and most over all placements, the puzzle's tallies aside. */
ScSpread sc_solve_spread(ScArena *arena, const ScProblem *problem);
/* No placement takes less of `job_cap` than this. */
double sc_solve_least(const ScProblem *problem, const ScJobCap *job_cap);
/* Whether some placement keeps within all tallies. If one is found, `shares` (ScShare) shows it. */
ScTruth sc_solve_any(ScArena *arena, const ScProblem *problem, ScList *shares);
/* The most slots of such a placement, given that there is one. May be SC_OPEN. */
gint64 sc_solve_most_slots(ScArena *arena, const ScProblem *problem);

#endif
