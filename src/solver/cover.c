/* First takes items in the order of their cost per width. That gives a lower and an upper bound,
 * which are usually equal. If they differ, a table of the lowest cost for every width up to the
 * target gives the exact answer. */
#include "solver/methods.h"

#include <math.h>

enum { MOST_CELLS = 40 * 1000 * 1000, LONGEST_TABLE = 4 * 1000 * 1000 };

static int by_price(const void *a, const void *b)
{
    const ScItem *x = a;
    const ScItem *y = b;
    double difference = x->cost * (double)y->width - y->cost * (double)x->width;
    if (difference != 0)
        return difference < 0 ? -1 : 1;
    return (x->width < y->width) - (x->width > y->width);
}

static void merge_equal(GArray *items)
{
    guint kept = 0;
    for (guint i = 0; i < items->len; i++) {
        ScItem item = g_array_index(items, ScItem, i);
        ScItem *last = kept ? &g_array_index(items, ScItem, kept - 1) : NULL;
        if (last && last->width == item.width && last->cost == item.cost)
            last->count = sc_add(last->count, item.count);
        else
            g_array_index(items, ScItem, kept++) = item;
    }
    g_array_set_size(items, kept);
}

/* Takes items in order. `min` may take a fraction of the last item; `max` may not. */
static ScInterval fill_greedily(const GArray *items, gint64 target)
{
    ScInterval cost = {0, 0};
    for (guint i = 0; i < items->len && target > 0; i++) {
        ScItem item = g_array_index(items, ScItem, i);
        gint64 taken = MIN(item.count, sc_divide_up(target, item.width));
        gint64 width = MIN(target, taken * item.width);
        cost.min += taken * item.width == width ? item.cost * (double)taken
                                                : item.cost * (double)width / (double)item.width;
        cost.max += item.cost * (double)taken;
        target -= width;
    }
    return cost;
}

static gint64 common_divisor(gint64 a, gint64 b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Equal items are tried in bundles of 1, 2, 4 and so on, so n of them need only log n rounds. */
static double fill_table(const GArray *items, gint64 target, gint64 divisor)
{
    double *cheapest = g_new0(double, (gsize)target + 1);
    for (gint64 width = 1; width <= target; width++)
        cheapest[width] = INFINITY;
    for (guint i = 0; i < items->len; i++) {
        ScItem item = g_array_index(items, ScItem, i);
        gint64 left = MIN(item.count, sc_divide_up(target, item.width / divisor));
        for (gint64 bundle = 1; left > 0; left -= bundle, bundle = MIN(2 * bundle, left)) {
            gint64 width = bundle * (item.width / divisor);
            double cost = (double)bundle * item.cost;
            for (gint64 reach = target; reach > 0; reach--) {
                double with = cheapest[MAX(reach - width, 0)] + cost;
                cheapest[reach] = MIN(cheapest[reach], with);
            }
        }
    }
    double least = cheapest[target];
    g_free(cheapest);
    return least;
}

double sc_cheapest_cover(GArray *items, gint64 target, gboolean *exact, ScWork *work)
{
    g_array_sort(items, by_price);
    merge_equal(items);
    gint64 divisor = 0;
    gint64 rounds = 0;
    double price = 0;
    gboolean one_price = TRUE;
    for (guint i = 0; i < items->len; i++) {
        ScItem item = g_array_index(items, ScItem, i);
        divisor = common_divisor(item.width, divisor);
        rounds += g_bit_storage((gulong)MIN(item.count, target));
        one_price = one_price && (price == 0 || item.cost == price);
        price = item.cost;
    }
    if (!divisor)
        return 0;
    target = sc_divide_up(target, divisor);
    ScInterval greedy = fill_greedily(items, target * divisor);
    /* If all items cost the same, taking the widest first is exact. */
    if (one_price || greedy.min == greedy.max)
        return greedy.max;
    if (target <= LONGEST_TABLE && rounds * target <= MOST_CELLS && !sc_work_is_spent(work)) {
        sc_work_add(work, rounds * target, 1);
        return fill_table(items, target, divisor);
    }
    *exact = FALSE;
    return greedy.min;
}
