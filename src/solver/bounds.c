#include "solver/bounds.h"

#include "base/bisect.h"
#include "solver/cover.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What one bin offers the part. */
typedef struct {
    guint host_class;
    const ScFit *fit;
    gint64 count, tasks;
    guint64 group; /* the part's hosts must all come from one group */
    double value;  /* what offers are sorted by */
    gint64 before; /* hosts in the offers sorted before this one */
    double summed; /* and their value */
} Offer;

/* The offers of one group, and what is being measured. */
typedef struct {
    const ScProblemTerm *term;
    Offer *offers;
    guint count;
    const ScJobCap *job_cap;
    gboolean most;
    gboolean exact;
} Slice;

static double cost(const Slice *slice, const Offer *offer, gint64 tasks)
{
    int measure = slice->job_cap->measure;
    if (!tasks || !sc_job_cap_counts(slice->job_cap, offer->host_class))
        return 0;
    if (measure == SC_JOB_CAP_HOSTS)
        return 1;
    if (measure != SC_JOB_CAP_SLOTS)
        return slice->term->per_host[measure] + slice->term->per_task[measure] * (double)tasks;
    gint64 slots = (slice->most ? sc_charge_most : sc_charge_least)(&offer->fit->charge, tasks);
    return slots == SC_OPEN ? INFINITY : (double)slots;
}

static double better(const Slice *slice, double a, double b)
{
    return slice->most ? MAX(a, b) : MIN(a, b);
}

static int by_value(const void *a, const void *b)
{
    const Offer *x = a;
    const Offer *y = b;
    return (x->value > y->value) - (x->value < y->value);
}

static int by_group(const void *a, const void *b)
{
    const Offer *x = a;
    const Offer *y = b;
    if (x->group != y->group)
        return x->group < y->group ? -1 : 1;
    return (x->fit->unit > y->fit->unit) - (x->fit->unit < y->fit->unit);
}

static int by_cost_falling(const void *a, const void *b)
{
    const ScItem *x = a;
    const ScItem *y = b;
    return (x->cost < y->cost) - (x->cost > y->cost);
}

/* The cost of the `wanted` dearest of `items`. */
static double dearest(GArray *items, gint64 wanted)
{
    double sum = 0;
    g_array_sort(items, by_cost_falling);
    for (guint i = 0; i < items->len && wanted > 0; i++) {
        ScItem item = g_array_index(items, ScItem, i);
        sum += item.cost * (double)MIN(item.count, wanted);
        wanted -= MIN(item.count, wanted);
    }
    return sum;
}

static void add_item(GArray *items, gint64 width, gint64 count, double price)
{
    ScItem item = {width, count, price};
    if (count > 0)
        g_array_append_val(items, item);
}

/* The tasks that the best `wanted` hosts, or compute units, hold. Offers are sorted by unit. */
static gint64 capacity_of_best(const Slice *slice, gint64 wanted, gboolean by_unit)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    for (const Offer *offer = slice->offers; offer < slice->offers + slice->count; offer++) {
        double all = (double)offer->tasks * (double)offer->count;
        if (!by_unit)
            add_item(items, 1, offer->count, (double)offer->tasks);
        else if (items->len && offer[-1].fit->unit == offer->fit->unit)
            g_array_index(items, ScItem, items->len - 1).cost += all;
        else
            add_item(items, 1, 1, all);
    }
    double tasks = dearest(items, wanted);
    return (gint64)MIN(tasks, (double)slice->term->tasks.max);
}

static gint64 capacity(const Slice *slice)
{
    const ScProblemTerm *term = slice->term;
    gint64 total = 0;
    gint64 hosts = 0;
    gint64 largest_short = 0;
    gboolean anchored = FALSE;
    for (const Offer *offer = slice->offers; offer < slice->offers + slice->count; offer++) {
        anchored |= offer->fit->anchors;
        hosts = sc_add(hosts, offer->count);
        if (term->layout.kind == SC_TILED && offer->tasks < term->layout.tile)
            largest_short = MAX(largest_short, offer->tasks);
        else
            total = sc_add(total, sc_multiply(offer->tasks, offer->count));
    }
    total = MIN(sc_add(total, largest_short), term->tasks.max);
    gint64 on_hosts =
        term->layout.hosts ? capacity_of_best(slice, term->layout.hosts, FALSE) : total;
    gint64 in_units = term->max_compute_units > 1
                          ? capacity_of_best(slice, term->max_compute_units, TRUE)
                          : total;
    return anchored && hosts >= MIN(term->layout.least_hosts, term->tasks.min)
               ? MIN(total, MIN(on_hosts, in_units))
               : 0;
}

static double on_one_host(const Slice *slice, ScRange tasks)
{
    double best = slice->most ? 0 : INFINITY;
    for (const Offer *offer = slice->offers; offer < slice->offers + slice->count; offer++) {
        if (offer->tasks >= tasks.min)
            best =
                better(slice, best,
                       cost(slice, offer, slice->most ? MIN(offer->tasks, tasks.max) : tasks.min));
    }
    return best;
}

/* The cost of the first `hosts` full tiles, among the first `full` sorted offers. */
static double first_tiles(const Slice *slice, guint full, gint64 hosts)
{
    if (!hosts)
        return 0;
    ScRange index = {0, full - 1};
    while (index.min < index.max)
        index = sc_bisect(index, slice->offers[sc_middle(index)].before < hosts);
    const Offer *offer = &slice->offers[index.min];
    return offer->summed + fabs(offer->value) * (double)(hosts - offer->before);
}

/* Puts the offers that hold a whole tile first, the best of them first, and returns their number.
 */
static guint sort_for_tiles(Slice *slice, gint64 *hosts)
{
    gint64 tile = slice->term->layout.tile;
    guint full = 0;
    for (Offer *offer = slice->offers; offer < slice->offers + slice->count; offer++) {
        offer->value =
            offer->tasks < tile ? INFINITY : cost(slice, offer, tile) * (slice->most ? -1 : 1);
        full += offer->tasks >= tile;
    }
    qsort(slice->offers, slice->count, sizeof(Offer), by_value);
    double summed = 0;
    for (Offer *offer = slice->offers; offer < slice->offers + full; offer++) {
        offer->before = *hosts;
        offer->summed = summed;
        *hosts += offer->count;
        summed += fabs(offer->value) * (double)offer->count;
    }
    return full;
}

/* Tries each kind of host as the last one, which alone may be short of a tile. */
static double in_tiles(Slice *slice, ScRange tasks)
{
    gint64 tile = slice->term->layout.tile;
    gint64 hosts = 0;
    guint full = sort_for_tiles(slice, &hosts);
    gint64 goal = slice->most ? tasks.max : tasks.min;
    double best = slice->most ? 0 : INFINITY;
    for (guint i = 0; i < slice->count; i++) {
        const Offer *last = &slice->offers[i];
        gint64 most_tiles = MIN(hosts - (i < full), (goal - 1) / tile);
        for (gint64 tiles = MAX(most_tiles - 1, 0); tiles <= most_tiles; tiles++) {
            gint64 rest = MIN(last->tasks, goal - tiles * tile);
            if (tiles * tile + rest < tasks.min)
                continue;
            gboolean displaced = i < full && last->before + last->count <= tiles;
            double others = first_tiles(slice, full, tiles + displaced);
            if (displaced && isfinite(others))
                others -= fabs(last->value);
            best = better(slice, best, others + cost(slice, last, rest));
        }
    }
    return best;
}

/* Cuts an offer's cost into steps, each as wide as it can be at its price. Taking steps as
 * independent items is exact as long as no later one is a better bargain than an earlier. */
static void add_steps(Slice *slice, const Offer *offer, GArray *items)
{
    const guint most_steps = 4096;
    gint64 block = slice->term->layout.block;
    gint64 blocks = offer->tasks / block;
    double first = cost(slice, offer, block);
    const ScCharge *charge = &offer->fit->charge;
    gboolean stepped =
        slice->job_cap->measure == SC_JOB_CAP_SLOTS && (charge->unit_slots || charge->whole);
    if (!stepped && (blocks == 1 || cost(slice, offer, 2 * block) > first)) {
        add_item(items, 1, sc_multiply(blocks, offer->count), first);
        return;
    }
    ScItem previous = {blocks, 0, 0};
    for (gint64 done = 0, steps = 0; done < blocks; steps++) {
        double level = cost(slice, offer, (done + 1) * block);
        ScRange ends = {steps < most_steps ? done + 1 : blocks, blocks};
        while (ends.min < ends.max)
            ends = sc_bisect(ends, cost(slice, offer, sc_middle(ends) * block) == level);
        gint64 end = ends.min;
        ScItem step = {end - done, offer->count, level - cost(slice, offer, done * block)};
        slice->exact &= step.cost >= previous.cost && step.width <= previous.width;
        g_array_append_val(items, step);
        previous = step;
        done = end;
    }
}

static double anyhow(Slice *slice, ScRange tasks)
{
    gint64 block = slice->term->layout.block;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    for (const Offer *offer = slice->offers; offer < slice->offers + slice->count; offer++) {
        if (!slice->most) {
            add_steps(slice, offer, items);
            continue;
        }
        /* The most rises evenly with each block, until it reaches the host's own size. */
        double first = cost(slice, offer, block);
        double whole = cost(slice, offer, offer->tasks);
        if (isinf(whole))
            return INFINITY;
        gint64 even = MIN((gint64)(whole / first), offer->tasks / block);
        add_item(items, 1, sc_multiply(even, offer->count), first);
        add_item(items, 1, offer->count, whole - first * (double)even);
    }
    return slice->most ? dearest(items, tasks.max / block)
                       : sc_cheapest_cover(items, sc_divide_up(tasks.min, block), &slice->exact);
}

/* At least the cheapest of the hosts that must be used, and at most the dearest of those that may.
 */
static double on_n_hosts(Slice *slice, ScRange tasks)
{
    ScLayout layout = slice->term->layout;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    for (const Offer *offer = slice->offers; offer < slice->offers + slice->count; offer++)
        add_item(items, 1, offer->count,
                 slice->most ? cost(slice, offer, offer->tasks) : -cost(slice, offer, 1));
    double by_hosts =
        fabs(dearest(items, slice->most ? layout.hosts : MIN(layout.least_hosts, tasks.min)));
    double by_tasks = anyhow(slice, tasks);
    return slice->most ? MIN(by_hosts, by_tasks) : MAX(by_hosts, by_tasks);
}

/* `tasks` must lie within the slice's capacity. */
static double extreme(Slice *slice, const ScJobCap *job_cap, gboolean most, ScRange tasks)
{
    slice->job_cap = job_cap;
    slice->most = most;
    if (!(most ? tasks.max : tasks.min))
        return 0;
    tasks.min = MAX(tasks.min, 1);
    switch (slice->term->layout.kind) {
    case SC_ON_ONE_HOST:
        return on_one_host(slice, tasks);
    case SC_ON_N_HOSTS:
        return on_n_hosts(slice, tasks);
    case SC_TILED:
        return in_tiles(slice, tasks);
    default:
        return anyhow(slice, tasks);
    }
}

/* Whether it makes no difference to the charge which of the hosts are used. */
static gboolean are_charged_alike(const GArray *offers)
{
    const Offer *all = (const Offer *)(const void *)offers->data;
    for (guint i = 0; i < offers->len; i++) {
        const ScCharge *charge = &all[i].fit->charge;
        if (charge->unit_slots || charge->per_task != all->fit->charge.per_task ||
            charge->whole != all->fit->charge.whole ||
            (!charge->whole && charge->most_per_task != charge->per_task))
            return FALSE;
    }
    return TRUE;
}

static gboolean are_equal(const Offer *a, const Offer *b, const ScJobCap *job_cap)
{
    ScCharge charge = a->fit->charge;
    charge.most = b->fit->charge.most;
    return a->tasks == b->tasks && a->group == b->group && a->fit->unit == b->fit->unit &&
           a->fit->anchors == b->fit->anchors &&
           memcmp(&charge, &b->fit->charge, sizeof charge) == 0 &&
           sc_charge_most(&a->fit->charge, a->tasks) == sc_charge_most(&b->fit->charge, b->tasks) &&
           (!job_cap ||
            sc_job_cap_counts(job_cap, a->host_class) == sc_job_cap_counts(job_cap, b->host_class));
}

/* Hosts that differ only in what this job leaves unused make one offer. */
static void add_offer(GArray *offers, const Offer *offer, const ScJobCap *job_cap)
{
    const guint most_compared = 8;
    for (guint i = offers->len; i > 0 && offers->len - i < most_compared; i--) {
        Offer *known = &g_array_index(offers, Offer, i - 1);
        if (are_equal(known, offer, job_cap)) {
            known->count += offer->count;
            return;
        }
    }
    g_array_append_vals(offers, offer, 1);
}

/* `job_cap` is what will be measured, or NULL for what counts on all hosts. */
static GArray *gather_offers(const ScProblem *problem, guint index, const ScJobCap *job_cap,
                             gboolean *exact)
{
    const ScProblemTerm *term = &problem->terms[index];
    GArray *offers = g_array_sized_new(FALSE, FALSE, sizeof(Offer), MIN(problem->class_count, 16));
    ScLayoutKind kind = term->layout.kind;
    gboolean one_host = kind == SC_ON_ONE_HOST || term->tasks.max == 1;
    *exact = kind != SC_TILED_BY_HOST &&
             (one_host || term->max_compute_units == 1 || !sc_term_has_compute_unit_rules(term));
    for (guint i = 0; i < problem->class_count; i++) {
        const ScHostClass *host_class = &problem->classes[i];
        const ScFit *fit = &host_class->fits[index];
        gint64 tasks = MIN(MIN(fit->tasks, term->tasks.max),
                           kind == SC_TILED_BY_HOST ? fit->tile : term->layout.tile);
        Offer offer = {.host_class = i,
                       .fit = fit,
                       .count = MIN(host_class->count, term->tasks.max),
                       .tasks = tasks - tasks % term->layout.block,
                       .group = (guint64)fit->same << 32 |
                                (term->max_compute_units == 1 ? fit->unit : 0)};
        if (offer.tasks > 0 && (fit->anchors || !one_host)) {
            *exact &= fit->anchors;
            add_offer(offers, &offer, job_cap);
        }
    }
    *exact &=
        kind != SC_ON_N_HOSTS || (term->tasks.min == term->tasks.max && are_charged_alike(offers));
    g_array_sort(offers, by_group);
    return offers;
}

/* Moves `slice` on to the next group of `offers`. */
static gboolean next_slice(GArray *offers, Slice *slice)
{
    guint start = slice->offers
                      ? (guint)(slice->offers - &g_array_index(offers, Offer, 0)) + slice->count
                      : 0;
    if (start == offers->len)
        return FALSE;
    slice->offers = &g_array_index(offers, Offer, start);
    for (slice->count = 1; start + slice->count < offers->len &&
                           slice->offers[slice->count].group == slice->offers->group;)
        slice->count++;
    return TRUE;
}

static ScRange range_of(Slice *slice, int measure, ScRange tasks)
{
    ScJobCap job_cap = {measure, 0, NULL};
    double least = ceil(extreme(slice, &job_cap, FALSE, tasks) - 1e-6);
    double most = extreme(slice, &job_cap, TRUE, tasks);
    return (ScRange){least < 9e18 ? (gint64)least : SC_OVERFLOW, isinf(most)   ? SC_OPEN
                                                                 : most < 9e18 ? (gint64)most
                                                                               : SC_OVERFLOW};
}

ScBounds sc_bound_term(const ScProblem *problem, guint term)
{
    Slice slice = {.term = &problem->terms[term]};
    g_autoptr(GArray) offers = gather_offers(problem, term, NULL, &slice.exact);
    ScBounds bounds = {.feasible = slice.term->tasks.min == 0};
    while (next_slice(offers, &slice)) {
        ScRange tasks = {slice.term->tasks.min, capacity(&slice)};
        bounds.capacity = MAX(bounds.capacity, tasks.max);
        if (sc_range_is_empty(tasks))
            continue;
        ScRange slots = range_of(&slice, SC_JOB_CAP_SLOTS, tasks);
        ScRange hosts = range_of(&slice, SC_JOB_CAP_HOSTS, tasks);
        bounds.slots = bounds.feasible ? sc_range_cover(bounds.slots, slots) : slots;
        bounds.hosts = bounds.feasible ? sc_range_cover(bounds.hosts, hosts) : hosts;
        bounds.feasible = TRUE;
    }
    bounds.exact = slice.exact;
    return bounds;
}

double sc_bound_least(const ScProblem *problem, guint term, const ScJobCap *job_cap)
{
    Slice slice = {.term = &problem->terms[term]};
    g_autoptr(GArray) offers = gather_offers(problem, term, job_cap, &slice.exact);
    double least = slice.term->tasks.min ? INFINITY : 0;
    while (next_slice(offers, &slice)) {
        ScRange tasks = {slice.term->tasks.min, capacity(&slice)};
        double here = sc_range_is_empty(tasks) ? INFINITY : extreme(&slice, job_cap, FALSE, tasks);
        least = MIN(least, here);
    }
    return least;
}
