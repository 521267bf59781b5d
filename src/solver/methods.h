/* The methods that solve.c combines with the bounds. Only this folder uses them. */
#pragma once

#include "solver/problem.h"

/* greedy.c: looks quickly for a placement (ScClassAllocation) of each term's minimum of tasks
 * within all job caps. It may return an empty list although a placement exists. */
ScList sc_place_greedily(ScArena *arena, const ScProblem *problem);

typedef struct {
    ScTruth feasible; /* SC_MAYBE: it would have taken too long */
    ScRange slots, hosts;
    ScInterval amounts[SC_MEASURED_RESOURCES];
    ScList allocations; /* ScClassAllocation: one placement with the fewest tasks */
} ScSearchResult;

/* search.c: the exact answer to any problem that is small enough. The result's `allocations` are
 * stored in `arena`. */
ScSearchResult sc_search(ScArena *arena, const ScProblem *problem);
/* The same, but a host's tasks may take more exclusive units than they must only as far as the job
 * caps allow. This makes the highest number of slots exact, and takes longer. */
ScSearchResult sc_search_units(ScArena *arena, const ScProblem *problem);

typedef struct {
    gint64 width, count;
    double cost;
} ScItem;

/* cover.c: chooses the cheapest items whose widths add up to at least `target`, which is a bounded
 * knapsack. Returns the lowest cost, and reorders `items` (ScItem), which must be enough for
 * `target`. If the exact cost would take too long to find, returns a lower bound and clears
 * `*exact`. */
double sc_cheapest_cover(GArray *items, gint64 target, gboolean *exact, ScWork *work);

/* many_caps.c. A copy of `problem` in which no host takes more than any job cap that counts it. */
ScProblem sc_with_hosts_under_caps(ScArena *arena, ScProblem problem);
/* No placement within the job caps on slots has more tasks of `term` than this. */
gint64 sc_tasks_under_caps(ScArena *arena, const ScProblem *problem, guint term);
