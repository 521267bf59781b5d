/* Combines the three methods. A greedy placement (greedy.c) can prove that a job fits. The bounds
 * of its terms (bounds.c) can prove that it does not, and are often exact. Only if neither decides
 * is the slow exact search (search.c) used. */
#include "solver/solve.h"

#include "base/bisect.h"
#include "solver/methods.h"

#include <math.h>
#include <string.h>

/* Fewer job caps than this are looked at one by one. */
enum { FEWEST_TOGETHER = 4 };

static gboolean terms_share_hosts(const ScProblem *problem)
{
    if (problem->term_count < 2)
        return FALSE;
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        guint terms = 0;
        for (guint i = 0; i < problem->term_count; i++)
            terms += problem->classes[host_class].fits[i].tasks > 0;
        if (terms > 1)
            return TRUE;
    }
    return FALSE;
}

/* The slots that a term's tasks take for themselves, even if they share hosts with other terms. */
static gint64 plain_slots(const ScProblem *problem, guint term)
{
    gint64 per_task = SC_OPEN;
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        const ScTermFit *fit = &problem->classes[host_class].fits[term];
        per_task = fit->tasks ? MIN(per_task, fit->charge.per_task) : per_task;
    }
    return per_task == SC_OPEN ? 0 : sc_multiply(per_task, problem->terms[term].tasks.min);
}

static gboolean charges_add_up(const ScProblem *problem)
{
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        for (guint i = 0; i < problem->term_count; i++) {
            const ScTermFit *fit = &problem->classes[host_class].fits[i];
            if (fit->tasks && (fit->charge.whole || fit->charge.unit_slots))
                return FALSE;
        }
    }
    return TRUE;
}

/* Narrows the bounds by comparing the slots that all terms need with those of all usable hosts. */
static void bound_by_total_slots(const ScProblem *problem, ScPlacementRanges *ranges)
{
    gint64 needed = 0;
    for (guint i = 0; i < problem->term_count; i++)
        needed = sc_add(needed, plain_slots(problem, i));
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    gint64 hosts = 0;
    gint64 slots = 0;
    gint64 most = 0;
    for (guint index = 0; index < problem->class_count; index++) {
        const ScHostClass *host_class = &problem->classes[index];
        gint64 most_charged = 0;
        for (guint i = 0; i < problem->term_count; i++)
            if (host_class->fits[i].tasks)
                most_charged = MAX(most_charged, host_class->fits[i].charge.most);
        ScItem item = {MIN(host_class->slots, needed), host_class->count, 1};
        if (!most_charged || !item.width)
            continue;
        g_array_append_val(items, item);
        hosts = sc_add(hosts, host_class->count);
        slots = sc_add(slots, sc_multiply(item.width, host_class->count));
        most = sc_add(most, sc_multiply(most_charged, host_class->count));
    }
    gboolean exact = TRUE;
    ranges->feasible = slots >= needed;
    gboolean is_countable = ranges->feasible && needed < SC_OVERFLOW;
    gint64 fewest =
        is_countable ? (gint64)sc_cheapest_cover(items, needed, &exact, problem->work) : 0;
    ranges->hosts = sc_range_overlap(ranges->hosts, (ScRange){fewest, hosts});
    ranges->slots =
        sc_range_overlap(ranges->slots, (ScRange){needed, most == SC_OVERFLOW ? SC_OPEN : most});
}

static double amount_of(const ScProblemTerm *term, int resource, gint64 tasks, gint64 hosts)
{
    return tasks ? term->per_job[resource] + term->per_task[resource] * (double)tasks +
                       term->per_host[resource] * (double)hosts
                 : 0;
}

static ScPlacementRanges bound_all(ScArena *arena, const ScProblem *problem)
{
    ScBounds *terms = SC_NEW_ARRAY(arena, ScBounds, problem->term_count);
    gboolean shared = terms_share_hosts(problem);
    gboolean additive = !shared || charges_add_up(problem);
    gboolean must_agree = problem->term_count > 1 && sc_same_count(problem) > 1;
    ScPlacementRanges ranges = {.feasible = TRUE, .exact = !shared && !must_agree, .terms = terms};
    for (guint i = 0; i < problem->term_count; i++) {
        ScBounds bounds = terms[i] = sc_bound_term(problem, i);
        const ScProblemTerm *term = &problem->terms[i];
        ranges.feasible &= bounds.feasible;
        ranges.exact &= bounds.exact;
        ranges.slots.min = additive ? sc_add(ranges.slots.min, bounds.slots.min)
                                    : MAX(ranges.slots.min, bounds.slots.min);
        ranges.hosts.min = shared ? MAX(ranges.hosts.min, bounds.hosts.min)
                                  : sc_add(ranges.hosts.min, bounds.hosts.min);
        ranges.slots.max = sc_add(ranges.slots.max, bounds.slots.max);
        ranges.hosts.max = sc_add(ranges.hosts.max, bounds.hosts.max);
        for (int resource = 0; resource < SC_MEASURED_RESOURCES; resource++) {
            ScInterval *amount = &ranges.amounts[resource];
            amount->min += amount_of(term, resource, term->tasks.min, bounds.hosts.min);
            amount->max += amount_of(term, resource, bounds.capacity, bounds.hosts.max);
        }
    }
    if (shared && ranges.feasible)
        bound_by_total_slots(problem, &ranges);
    return ranges;
}

ScPlacementRanges sc_solve_ranges(ScArena *arena, const ScProblem *problem)
{
    ScPlacementRanges ranges = bound_all(arena, problem);
    if (ranges.exact || !ranges.feasible)
        return ranges;
    ScProblem uncapped = *problem;
    uncapped.job_cap_count = 0;
    ScSearchResult found = sc_search(arena, &uncapped);
    if (found.feasible == SC_MAYBE)
        return ranges;
    ranges = (ScPlacementRanges){found.feasible == SC_YES, TRUE, found.slots, found.hosts,
                                 .terms = ranges.terms};
    memcpy(ranges.amounts, found.amounts, sizeof ranges.amounts);
    return ranges;
}

double sc_solve_least(const ScProblem *problem, const ScJobCap *job_cap)
{
    if (sc_work_is_spent(problem->work))
        return 0;
    gboolean additive = job_cap->measure >= 0 || !terms_share_hosts(problem) ||
                        (job_cap->measure == SC_JOB_CAP_SLOTS && charges_add_up(problem));
    double least = 0;
    double plain = 0;
    for (guint i = 0; i < problem->term_count; i++) {
        double term = sc_bound_least(problem, i, job_cap);
        least = additive ? least + term : MAX(least, term);
        if (!additive && job_cap->measure == SC_JOB_CAP_SLOTS && !job_cap->pool)
            plain += (double)plain_slots(problem, i);
    }
    return MAX(least, plain) + sc_job_cap_once(problem, job_cap);
}

/* Whether the job can keep off the pools of all `job_caps` at once, as far as the bounds tell. */
static gboolean avoids_all(const ScProblem *problem, const ScJobCap *job_caps, guint count)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    guint *classes = SC_NEW_ARRAY(scratch, guint, problem->class_count);
    for (const ScJobCap *job_cap = job_caps; job_cap < job_caps + count; job_cap++) {
        if (!job_cap->pool)
            return FALSE;
        for (guint i = 0; i < job_cap->pool->count; i++)
            classes[job_cap->pool->classes[i]] = TRUE;
    }
    ScPool all = {0, classes};
    sc_work_add(problem->work, problem->class_count, 2);
    for (guint i = 0; i < problem->class_count; i++) {
        if (classes[i])
            classes[all.count++] = i;
    }
    return sc_solve_least(problem, &(ScJobCap){SC_JOB_CAP_HOSTS, 0, &all}) == 0;
}

/* There may be a cap for each chassis. A job can mostly keep off many of them at once. */
static void find_least(const ScProblem *problem, const ScJobCap *job_caps, guint count,
                       double *least)
{
    if (sc_work_is_spent(problem->work))
        return;
    if (count < FEWEST_TOGETHER) {
        for (guint i = 0; i < count; i++)
            least[i] = sc_solve_least(problem, &job_caps[i]);
    } else if (!avoids_all(problem, job_caps, count)) {
        guint half = count / 2;
        find_least(problem, job_caps, half, least);
        find_least(problem, job_caps + half, count - half, least + half);
    }
}

double *sc_solve_least_of_each(ScArena *arena, const ScProblem *problem, const ScJobCap *job_caps,
                               guint count)
{
    double *least = SC_NEW_ARRAY(arena, double, count);
    gboolean has_no_placement =
        count >= FEWEST_TOGETHER &&
        isinf(sc_solve_least(problem, &(ScJobCap){SC_JOB_CAP_HOSTS, 0, NULL}));
    for (guint i = 0; has_no_placement && i < count; i++)
        least[i] = INFINITY;
    if (!has_no_placement)
        find_least(problem, job_caps, count, least);
    return least;
}

static gboolean bounds_allow_job_caps(const ScProblem *problem)
{
    if (!problem->job_cap_count)
        return TRUE;
    g_autoptr(ScArena) scratch = sc_arena_new();
    const double *least =
        sc_solve_least_of_each(scratch, problem, problem->job_caps, problem->job_cap_count);
    for (guint i = 0; i < problem->job_cap_count; i++) {
        if (sc_exceeds(least[i], problem->job_caps[i].amount))
            return FALSE;
    }
    return TRUE;
}

static gboolean bounds_allow_job_caps_together(const ScProblem *problem)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScProblem lowered = sc_with_hosts_under_caps(scratch, *problem);
    if (sc_work_is_spent(problem->work))
        return TRUE;
    for (guint i = 0; i < problem->term_count; i++) {
        if (sc_tasks_under_caps(scratch, &lowered, i) < problem->terms[i].tasks.min)
            return FALSE;
    }
    return bound_all(scratch, &lowered).feasible;
}

/* A copy of the problem in which the last term has `tasks`. */
static ScProblem narrowed(ScArena *arena, const ScProblem *problem, ScRange tasks)
{
    ScProblem narrow = *problem;
    narrow.terms =
        sc_arena_copy(arena, problem->terms, problem->term_count * sizeof(ScProblemTerm));
    narrow.terms[problem->term_count - 1].tasks = tasks;
    return narrow;
}

ScTruth sc_solve_any(ScArena *arena, const ScProblem *problem, ScList *allocations)
{
    *allocations = (ScList){0};
    if (sc_work_is_spent(problem->work))
        return SC_MAYBE;
    *allocations = sc_place_greedily(arena, problem);
    if (allocations->length)
        return SC_YES;
    /* Fewer tasks are always easier to place, unless compute units must be balanced or filled. */
    const ScProblemTerm *last = &problem->terms[problem->term_count - 1];
    gboolean fewest_is_easiest = !last->balance && last->usable_tasks <= 1;
    ScProblem easiest =
        narrowed(arena, problem, fewest_is_easiest ? sc_exactly(last->tasks.min) : last->tasks);
    ScPlacementRanges ranges = bound_all(arena, &easiest);
    if (!ranges.feasible || !bounds_allow_job_caps(&easiest) ||
        (problem->job_cap_count > 1 && !bounds_allow_job_caps_together(&easiest)))
        return SC_NO;
    ScSearchResult found = sc_search(arena, &easiest);
    *allocations = found.allocations;
    return found.feasible == SC_MAYBE && ranges.exact && problem->job_cap_count <= 1
               ? SC_YES
               : found.feasible;
}

/* The most tasks of the last term that the bounds allow. */
static gint64 most_tasks(ScArena *arena, const ScProblem *problem, gint64 capacity)
{
    const ScProblemTerm *last = &problem->terms[problem->term_count - 1];
    gint64 block = last->layout.block;
    ScRange blocks = {last->tasks.min / block, capacity / block};
    ScProblem narrow = narrowed(arena, problem, last->tasks);
    while (blocks.min < blocks.max) {
        narrow.terms[problem->term_count - 1].tasks = sc_exactly(sc_middle(blocks) * block);
        blocks = sc_bisect(blocks, bounds_allow_job_caps(&narrow));
    }
    return blocks.min * block;
}

/* A number that the slots of every placement are a multiple of. */
static gint64 common_unit(const ScProblem *problem)
{
    gint64 common = 0;
    for (guint i = 0; i < problem->class_count && problem->term_count == 1; i++) {
        const ScTermFit *fit = problem->classes[i].fits;
        gboolean is_whole = fit->charge.whole && fit->charge.most_per_task >= fit->charge.whole &&
                            !(fit->charge.unit_slots && fit->charge.most > fit->charge.whole);
        gint64 unit = is_whole ? fit->charge.whole : MAX(fit->charge.unit_slots, 1);
        while (fit->tasks && unit) {
            gint64 rest = common % unit;
            common = unit;
            unit = rest;
        }
    }
    return MAX(common, 1);
}

/* A copy of the problem in which no host is charged more than any job cap that counts it. */
static ScProblem with_capped_charges(ScArena *arena, const ScProblem *problem)
{
    ScProblem capped = *problem;
    ScHostClass *classes = NULL;
    for (const ScJobCap *job_cap = problem->job_caps;
         job_cap < problem->job_caps + problem->job_cap_count; job_cap++) {
        guint count = job_cap->pool ? job_cap->pool->count : problem->class_count;
        sc_work_add(problem->work, count, 3 * (gint64)problem->term_count);
        for (guint at = 0; job_cap->measure == SC_JOB_CAP_SLOTS && at < count; at++) {
            guint i = job_cap->pool ? job_cap->pool->classes[at] : at;
            for (guint term = 0; term < problem->term_count; term++) {
                if ((double)capped.classes[i].fits[term].charge.most <= job_cap->amount)
                    continue;
                classes = classes ? classes : sc_copy_classes(arena, &capped);
                classes[i].fits[term].charge.most = (gint64)job_cap->amount;
            }
        }
    }
    return capped;
}

gint64 sc_solve_most_slots(ScArena *arena, const ScProblem *problem)
{
    guint last = problem->term_count - 1;
    ScRange tasks = problem->terms[last].tasks;
    if (tasks.min < tasks.max)
        tasks.max = most_tasks(arena, problem, sc_bound_term(problem, last).capacity);
    ScProblem fullest = narrowed(arena, problem, sc_exactly(tasks.max));
    ScPlacementRanges ranges = bound_all(arena, &fullest);
    gint64 cap = SC_OPEN;
    gboolean others_bind = FALSE;
    for (const ScJobCap *job_cap = problem->job_caps;
         job_cap < problem->job_caps + problem->job_cap_count; job_cap++) {
        if (job_cap->measure == SC_JOB_CAP_SLOTS && !job_cap->pool)
            cap = MIN(cap, (gint64)job_cap->amount);
        else
            others_bind = TRUE;
    }
    gint64 least = ranges.feasible ? ranges.slots.min : -1;
    ScProblem allowed = narrowed(arena, problem, tasks);
    ranges = bound_all(arena, &allowed);
    if (least == ranges.slots.max &&
        (tasks.min == tasks.max || sc_place_greedily(arena, &fullest).length))
        return least;
    if (ranges.exact && !others_bind && ranges.slots.max <= cap)
        return ranges.slots.max;
    allowed = with_capped_charges(arena, &allowed);
    ScSearchResult found = sc_search_units(arena, &allowed);
    gint64 most = found.feasible == SC_YES ? found.slots.max : bound_all(arena, &allowed).slots.max;
    return most <= cap ? most : cap - cap % common_unit(problem);
}
