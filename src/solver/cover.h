/* Chooses the cheapest items whose widths add up to at least a target: a bounded knapsack. */
#ifndef SC_SOLVER_COVER_H
#define SC_SOLVER_COVER_H

#include <glib.h>

typedef struct {
    gint64 width, count;
    double cost;
} ScItem;

/* Returns the lowest cost, and reorders `items` (ScItem), which must be enough for `target`. If the
 * exact cost would take too long to find, returns a lower bound and clears `*exact`. */
double sc_cheapest_cover(GArray *items, gint64 target, gboolean *exact);

#endif
