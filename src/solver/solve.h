/* The questions that can be asked about a problem. If an exact answer would take too long, the
 * answer allows too much rather than too little, so a job is never refused wrongly. */
#pragma once

#include "solver/bounds.h"

typedef struct {
    gboolean feasible; /* FALSE only when that is proved */
    gboolean exact;    /* if FALSE, the true ranges lie within these */
    ScRange slots, hosts;
    ScInterval amounts[SC_MEASURED_RESOURCES];
    const ScBounds *terms;
} ScPlacementRanges;

/* The lowest and highest figures over all placements, ignoring the job caps. */
ScPlacementRanges sc_solve_ranges(ScArena *arena, const ScProblem *problem);
/* Every placement takes at least this much of `job_cap`. */
double sc_solve_least(const ScProblem *problem, const ScJobCap *job_cap);
/* The same for each of `count` caps. */
double *sc_solve_least_of_each(ScArena *arena, const ScProblem *problem, const ScJobCap *job_caps,
                               guint count);
/* Whether a placement within all job caps exists. `allocations` (ScClassAllocation) gets any that
 * is found.
 */
ScTruth sc_solve_any(ScArena *arena, const ScProblem *problem, ScList *allocations);
/* The most slots of any such placement; one must exist. May be SC_OPEN. */
gint64 sc_solve_most_slots(ScArena *arena, const ScProblem *problem);
