/* The cheapest choice of items whose widths add up to a target: a bounded knapsack. */
#ifndef SC_SOLVER_COVER_H
#define SC_SOLVER_COVER_H

#include <glib.h>

typedef struct {
    gint64 width, count;
    double cost;
} ScItem;

/* Reorders `items` (ScItem), which must be able to reach `target`. Where the true cost would take
 * too long to find, returns a lower bound and clears `*exact`. */
double sc_cheapest_cover(GArray *items, gint64 target, gboolean *exact);

#endif
