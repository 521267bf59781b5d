/* Finds the bounds for one term, in a time that depends on the number of host classes only.
 *
 * Each class that can take tasks makes an offer: so many hosts with so many tasks each. The offers
 * are divided into groups that the term may not mix. In each group, one function for each kind of
 * layout finds the lowest and the highest cost of placing the tasks. A cost is a number of slots,
 * of hosts, or an amount of a resource. The bounds cover the results of all groups. */
#include "solver/bounds.h"

#include "base/bisect.h"
#include "solver/methods.h"

#include <math.h>
#include <stdlib.h>

/* What one host class offers to the term. */
typedef struct {
    guint host_class;
    const ScTermFit *fit;
    gint64 count, tasks;
    guint64 group;   /* see sc_term_group */
    gboolean counts; /* towards the cap that is being measured */
    double value;    /* what offers are sorted by */
    gint64 before;   /* hosts in the offers sorted before this one */
    double summed;   /* the sum of those hosts' values */
} Offer;

/* The offers of one group, and what is being measured. */
typedef struct {
    const ScProblemTerm *term;
    Offer *offers;
    guint count, end; /* `end` is the index of the next group among all offers */
    const ScJobCap *job_cap;
    gboolean most; /* look for the highest cost, not the lowest */
    gboolean exact;
    ScWork *work;
} HostGroup;

static double cost(const HostGroup *group, const Offer *offer, gint64 tasks)
{
    int measure = group->job_cap->measure;
    if (!tasks || !offer->counts)
        return 0;
    if (measure == SC_JOB_CAP_HOSTS)
        return 1;
    if (measure != SC_JOB_CAP_SLOTS)
        return group->term->per_host[measure] + group->term->per_task[measure] * (double)tasks;
    gint64 slots = (group->most ? sc_charge_most : sc_charge_least)(&offer->fit->charge, tasks);
    return slots == SC_OPEN ? INFINITY : (double)slots;
}

static double better(const HostGroup *group, double a, double b)
{
    return group->most ? MAX(a, b) : MIN(a, b);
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
    return (x->fit->compute_unit > y->fit->compute_unit) -
           (x->fit->compute_unit < y->fit->compute_unit);
}

static int by_cost_falling(const void *a, const void *b)
{
    const ScItem *x = a;
    const ScItem *y = b;
    return (x->cost < y->cost) - (x->cost > y->cost);
}

/* The total cost of the `wanted` most expensive items. */
static double highest_costs(GArray *items, gint64 wanted)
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
    ScItem *last = items->len ? &g_array_index(items, ScItem, items->len - 1) : NULL;
    if (count > 0 && last && last->width == width && last->cost == price)
        last->count = sc_add(last->count, count);
    else if (count > 0)
        g_array_append_val(items, item);
}

/* How many tasks the `wanted` largest hosts, or compute units, hold, up to `most`. Offers are
 * sorted by unit. */
static gint64 capacity_of_best(const HostGroup *group, gint64 wanted, gboolean by_unit, gint64 most)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    for (const Offer *offer = group->offers; offer < group->offers + group->count; offer++) {
        double all = (double)offer->tasks * (double)offer->count;
        if (!by_unit)
            add_item(items, 1, offer->count, (double)offer->tasks);
        else if (items->len && offer[-1].fit->compute_unit == offer->fit->compute_unit)
            g_array_index(items, ScItem, items->len - 1).cost += all;
        else
            g_array_append_vals(items, &(ScItem){1, 1, all}, 1);
    }
    double tasks = highest_costs(items, wanted);
    return tasks < (double)most ? (gint64)tasks : most;
}

static gint64 capacity(const HostGroup *group)
{
    const ScProblemTerm *term = group->term;
    gint64 total = 0;
    gint64 hosts = 0;
    gint64 largest_short = 0;
    gboolean has_first_host = FALSE;
    for (const Offer *offer = group->offers; offer < group->offers + group->count; offer++) {
        has_first_host |= offer->fit->can_be_first;
        hosts = sc_add(hosts, offer->count);
        if (term->layout.kind == SC_TILED && offer->tasks < term->layout.tile)
            largest_short = MAX(largest_short, offer->tasks);
        else
            total = sc_add(total, sc_multiply(offer->tasks, offer->count));
    }
    total = MIN(sc_add(total, largest_short), term->tasks.max);
    if (term->layout.hosts)
        total = capacity_of_best(group, term->layout.hosts, FALSE, total);
    if (term->max_compute_units > 1)
        total = capacity_of_best(group, term->max_compute_units, TRUE, total);
    return has_first_host && hosts >= MIN(term->layout.least_hosts, term->tasks.min) ? total : 0;
}

static double on_one_host(const HostGroup *group, ScRange tasks)
{
    double best = group->most ? 0 : INFINITY;
    for (const Offer *offer = group->offers; offer < group->offers + group->count; offer++) {
        gint64 taken = group->most ? MIN(offer->tasks, tasks.max) : tasks.min;
        if (offer->tasks >= tasks.min)
            best = better(group, best, cost(group, offer, taken));
    }
    return best;
}

/* The cost of a full tile on each of the first `hosts` hosts, after sort_for_tiles. */
static double first_tiles(const HostGroup *group, guint full, gint64 hosts)
{
    if (!hosts)
        return 0;
    ScRange index = {0, full - 1};
    while (index.min < index.max)
        index = sc_bisect(index, group->offers[sc_middle(index)].before < hosts);
    const Offer *offer = &group->offers[index.min];
    return offer->summed + fabs(offer->value) * (double)(hosts - offer->before);
}

/* Sorts the offers that hold a full tile to the front, best first. Returns how many they are. */
static guint sort_for_tiles(HostGroup *group, gint64 *hosts)
{
    gint64 tile = group->term->layout.tile;
    double sign = group->most ? -1 : 1;
    guint full = 0;
    for (Offer *offer = group->offers; offer < group->offers + group->count; offer++) {
        offer->value = offer->tasks < tile ? INFINITY : sign * cost(group, offer, tile);
        full += offer->tasks >= tile;
    }
    qsort(group->offers, group->count, sizeof(Offer), by_value);
    double summed = 0;
    for (Offer *offer = group->offers; offer < group->offers + full; offer++) {
        offer->before = *hosts;
        offer->summed = summed;
        *hosts += offer->count;
        summed += fabs(offer->value) * (double)offer->count;
    }
    return full;
}

/* With ptile, only the last host may have less than a full tile. Tries each class as that host. */
static double in_tiles(HostGroup *group, ScRange tasks)
{
    gint64 tile = group->term->layout.tile;
    gint64 hosts = 0;
    guint full = sort_for_tiles(group, &hosts);
    gint64 goal = group->most ? tasks.max : tasks.min;
    double best = group->most ? 0 : INFINITY;
    for (guint i = 0; i < group->count; i++) {
        const Offer *last = &group->offers[i];
        gint64 most_tiles = MIN(hosts - (i < full), (goal - 1) / tile);
        for (gint64 tiles = MAX(most_tiles - 1, 0); tiles <= most_tiles; tiles++) {
            gint64 rest = MIN(last->tasks, goal - tiles * tile);
            if (tiles * tile + rest < tasks.min)
                continue;
            gboolean displaced = i < full && last->before + last->count <= tiles;
            double others = first_tiles(group, full, tiles + displaced);
            if (displaced && isfinite(others))
                others -= fabs(last->value);
            best = better(group, best, others + cost(group, last, rest));
        }
    }
    return best;
}

/* Cuts the cost of filling one host into steps: each step adds some tasks at some cost. The steps
 * are then chosen as independent items. That is exact unless a later step is cheaper or wider than
 * an earlier one. */
static void add_steps(HostGroup *group, const Offer *offer, GArray *items)
{
    const guint most_steps = 4096;
    gint64 block = group->term->layout.block;
    gint64 blocks = offer->tasks / block;
    double first = cost(group, offer, block);
    const ScCharge *charge = &offer->fit->charge;
    gboolean stepped =
        group->job_cap->measure == SC_JOB_CAP_SLOTS && (charge->unit_slots || charge->whole);
    if (!stepped && (blocks == 1 || cost(group, offer, 2 * block) > first)) {
        add_item(items, 1, sc_multiply(blocks, offer->count), first);
        return;
    }
    ScItem previous = {blocks, 0, 0};
    for (gint64 done = 0, steps = 0; done < blocks; steps++) {
        double level = cost(group, offer, (done + 1) * block);
        ScRange ends = {steps < most_steps ? done + 1 : blocks, blocks};
        while (ends.min < ends.max)
            ends = sc_bisect(ends, cost(group, offer, sc_middle(ends) * block) == level);
        gint64 end = ends.min;
        ScItem step = {end - done, offer->count, level - cost(group, offer, done * block)};
        group->exact &= step.cost >= previous.cost && step.width <= previous.width;
        g_array_append_val(items, step);
        previous = step;
        done = end;
    }
}

/* However the slots are rounded, each task is charged at least its own. */
static double least_by_rate(const HostGroup *group, gint64 tasks)
{
    if (group->job_cap->measure != SC_JOB_CAP_SLOTS || group->job_cap->pool)
        return 0;
    gint64 rate = SC_OPEN;
    for (const Offer *offer = group->offers; offer < group->offers + group->count; offer++)
        rate = MIN(rate, offer->fit->charge.per_task);
    return (double)rate * (double)tasks;
}

/* The slots are at most so many for each task, and what rounding up can add on each host. */
static double most_by_rate(const HostGroup *group, gint64 tasks, gint64 hosts)
{
    if (group->job_cap->measure != SC_JOB_CAP_SLOTS)
        return INFINITY;
    double rate = 0;
    double added = 0;
    for (const Offer *offer = group->offers; offer < group->offers + group->count; offer++) {
        const ScCharge *charge = &offer->fit->charge;
        if (charge->most_per_task == SC_OPEN)
            return INFINITY;
        double share = charge->unit_slots ? (double)charge->unit_slots / (double)charge->tasks : 0;
        double own = fmax((double)MAX(charge->per_task, charge->most_per_task),
                          share * (double)charge->units);
        rate = fmax(rate, own);
        added = fmax(added, fmax((double)charge->whole - own, (double)charge->unit_slots - share));
    }
    return floor(rate * (double)tasks + added * (double)hosts + 1e-6);
}

static double on_any_hosts(HostGroup *group, ScRange tasks)
{
    gint64 block = group->term->layout.block;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    for (const Offer *offer = group->offers; offer < group->offers + group->count; offer++) {
        if (!group->most) {
            add_steps(group, offer, items);
            continue;
        }
        /* The highest cost grows by the same amount with each block, up to the size of the host. */
        double first = cost(group, offer, block);
        double whole = cost(group, offer, offer->tasks);
        if (isinf(whole))
            return INFINITY;
        /* That is only a bound if the first block is charged for more than its own tasks. */
        group->exact &= offer->tasks == block || group->job_cap->measure != SC_JOB_CAP_SLOTS ||
                        first <= (double)offer->fit->charge.most_per_task * (double)block;
        gint64 even = MIN((gint64)(whole / first), offer->tasks / block);
        add_item(items, 1, sc_multiply(even, offer->count), first);
        add_item(items, 1, offer->count, whole - first * (double)even);
    }
    sc_work_add(group->work, items->len, 150);
    if (group->most)
        return highest_costs(items, tasks.max / block);
    double cover =
        sc_cheapest_cover(items, sc_divide_up(tasks.min, block), &group->exact, group->work);
    return group->exact ? cover : MAX(cover, least_by_rate(group, tasks.min));
}

/* The cost is at least that of the cheapest hosts that must be used, and at most that of the most
 * expensive hosts that may be used. */
static double on_n_hosts(HostGroup *group, ScRange tasks)
{
    ScLayout layout = group->term->layout;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    for (const Offer *offer = group->offers; offer < group->offers + group->count; offer++)
        add_item(items, 1, offer->count,
                 group->most ? cost(group, offer, offer->tasks) : -cost(group, offer, 1));
    double by_hosts =
        fabs(highest_costs(items, group->most ? layout.hosts : MIN(layout.least_hosts, tasks.min)));
    double by_tasks = on_any_hosts(group, tasks);
    return group->most ? fmin(MIN(by_hosts, by_tasks), most_by_rate(group, tasks.max, layout.hosts))
                       : MAX(by_hosts, by_tasks);
}

/* The lowest or highest cost in this group. `tasks` must not exceed the group's capacity. */
static double best_cost(HostGroup *group, const ScJobCap *job_cap, gboolean most, ScRange tasks)
{
    group->job_cap = job_cap;
    group->most = most;
    if (!(most ? tasks.max : tasks.min))
        return 0;
    tasks.min = MAX(tasks.min, 1);
    sc_work_add(group->work, group->count, group->term->layout.kind == SC_TILED ? 120 : 30);
    for (Offer *offer = group->offers; offer < group->offers + group->count; offer++)
        offer->counts = sc_job_cap_counts(job_cap, offer->host_class);
    switch (group->term->layout.kind) {
    case SC_ON_ONE_HOST:
        return on_one_host(group, tasks);
    case SC_ON_N_HOSTS:
        return on_n_hosts(group, tasks);
    case SC_TILED:
        return in_tiles(group, tasks);
    default:
        return on_any_hosts(group, tasks);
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

static GArray *gather_offers(const ScProblem *problem, guint index, gboolean *exact)
{
    const ScProblemTerm *term = &problem->terms[index];
    GArray *offers = g_array_sized_new(FALSE, FALSE, sizeof(Offer), problem->class_count);
    Offer *all = (Offer *)(void *)g_array_set_size(offers, problem->class_count)->data;
    guint count = 0;
    gboolean is_sorted = TRUE;
    ScLayoutKind kind = term->layout.kind;
    gboolean one_host = kind == SC_ON_ONE_HOST || term->tasks.max == 1;
    *exact = kind != SC_TILED_BY_HOST &&
             (one_host || term->max_compute_units == 1 || !sc_term_has_compute_unit_rules(term));
    for (guint i = 0; i < problem->class_count; i++) {
        const ScHostClass *host_class = &problem->classes[i];
        const ScTermFit *fit = &host_class->fits[index];
        gint64 tasks = MIN(MIN(fit->tasks, term->tasks.max),
                           kind == SC_TILED_BY_HOST ? fit->tile : term->layout.tile);
        Offer offer = {i, fit, MIN(host_class->count, term->tasks.max),
                       tasks - tasks % term->layout.block, .group = sc_term_group(term, fit)};
        if (offer.tasks > 0 && (fit->can_be_first || !one_host)) {
            *exact &= fit->can_be_first;
            is_sorted = is_sorted && (!count || by_group(&all[count - 1], &offer) <= 0);
            all[count++] = offer;
        }
    }
    g_array_set_size(offers, count);
    sc_work_add(problem->work, problem->class_count, is_sorted ? 40 : 200);
    *exact &=
        kind != SC_ON_N_HOSTS || (term->tasks.min == term->tasks.max && are_charged_alike(offers));
    if (!is_sorted)
        g_array_sort(offers, by_group);
    return offers;
}

/* Moves `group` to the next group among `offers`. FALSE after the last. */
static gboolean next_group(GArray *offers, HostGroup *group)
{
    guint start = group->end;
    if (start == offers->len)
        return FALSE;
    group->offers = &g_array_index(offers, Offer, start);
    for (group->count = 1; start + group->count < offers->len &&
                           group->offers[group->count].group == group->offers->group;)
        group->count++;
    group->end += group->count;
    return TRUE;
}

static gint64 to_count(double value)
{
    return value < 9e18 ? (gint64)value : SC_OVERFLOW;
}

static ScRange range_of(HostGroup *group, int measure, ScRange tasks)
{
    ScJobCap job_cap = {measure, 0, NULL};
    double least = ceil(best_cost(group, &job_cap, FALSE, tasks) - 1e-6);
    double most = best_cost(group, &job_cap, TRUE, tasks);
    return (ScRange){to_count(least), isinf(most) ? SC_OPEN : to_count(most)};
}

ScBounds sc_bound_term(const ScProblem *problem, guint term)
{
    HostGroup group = {.term = &problem->terms[term], .work = problem->work};
    g_autoptr(GArray) offers = gather_offers(problem, term, &group.exact);
    ScBounds bounds = {.feasible = group.term->tasks.min == 0};
    while (next_group(offers, &group)) {
        ScRange tasks = {group.term->tasks.min, capacity(&group)};
        bounds.capacity = MAX(bounds.capacity, tasks.max);
        if (sc_range_is_empty(tasks))
            continue;
        ScRange slots = range_of(&group, SC_JOB_CAP_SLOTS, tasks);
        ScRange hosts = range_of(&group, SC_JOB_CAP_HOSTS, tasks);
        bounds.slots = bounds.feasible ? sc_range_cover(bounds.slots, slots) : slots;
        bounds.hosts = bounds.feasible ? sc_range_cover(bounds.hosts, hosts) : hosts;
        bounds.feasible = TRUE;
    }
    bounds.exact = group.exact;
    return bounds;
}

/* Whether it is plain that the term can be placed on hosts that the cap does not count. With a cap
 * for each chassis that is the usual case, and the first few classes show it. */
static gboolean can_avoid(const ScProblem *problem, guint index, const ScJobCap *job_cap)
{
    const ScProblemTerm *term = &problem->terms[index];
    ScLayout layout = term->layout;
    if (!job_cap->pool || layout.kind == SC_ON_N_HOSTS || layout.kind == SC_TILED_BY_HOST ||
        layout.least_hosts > 1 || sc_term_has_compute_unit_rules(term))
        return FALSE;
    gint64 least_on_host = layout.kind == SC_ON_ANY_HOSTS ? 1 : MIN(layout.tile, term->tasks.min);
    const ScTermFit *first = NULL;
    gint64 room = 0;
    for (guint i = 0; i < problem->class_count && room < term->tasks.min; i++) {
        sc_work_add(problem->work, 1, 20);
        const ScTermFit *fit = &problem->classes[i].fits[index];
        gint64 tasks = MIN(MIN(fit->tasks, term->tasks.max), layout.tile);
        tasks -= layout.block > 1 ? tasks % layout.block : 0;
        if (sc_job_cap_counts(job_cap, i) || !fit->can_be_first || tasks < least_on_host ||
            (first && fit->same != first->same))
            continue;
        first = first ? first : fit;
        room = sc_add(room, sc_multiply(tasks, problem->classes[i].count));
    }
    return room >= term->tasks.min;
}

double sc_bound_least(const ScProblem *problem, guint term, const ScJobCap *job_cap)
{
    if (can_avoid(problem, term, job_cap))
        return 0;
    HostGroup group = {.term = &problem->terms[term], .work = problem->work};
    g_autoptr(GArray) offers = gather_offers(problem, term, &group.exact);
    double least = group.term->tasks.min ? INFINITY : 0;
    while (next_group(offers, &group)) {
        ScRange tasks = {group.term->tasks.min, capacity(&group)};
        if (!sc_range_is_empty(tasks))
            least = fmin(least, best_cost(&group, job_cap, FALSE, tasks));
    }
    return least;
}
