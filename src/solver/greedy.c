/* Places the terms one after another. For each, it sorts the hosts by the slots that they charge
 * per task, and fills them in that order as far as the layout and the job caps allow. If the result
 * breaks a rule of the term, it tries another group of hosts (see sc_term_group). It never moves a
 * term that is already placed. */
#include "solver/methods.h"

#include "base/bisect.h"

#include <math.h>
#include <string.h>

enum { MOST_ATTEMPTS = 48 };

/* Hosts of one class that have received the same tasks so far. */
typedef struct {
    ScClassAllocation allocation;
    double price; /* slots per task */
    guint compute_unit;
    gboolean can_be_first;
    gint64 room; /* tasks of the current term that one host can take */
} Group;

typedef struct CapLink {
    guint index; /* of a job cap */
    const struct CapLink *next;
} CapLink;

typedef struct {
    const ScProblem *problem;
    ScArena *scratch;
    const CapLink **caps; /* for each class, the job caps that count it */
    GArray *groups;       /* Group: every host is in one */
    double *left;         /* what remains of each job cap */
    guint term;
    gint64 wanted;       /* tasks of the current term that are not placed yet */
    gint64 hosts_needed; /* further hosts that the term must use */
} Attempt;

/* How much more of `job_cap`, which counts it, a host takes with `tasks` of the current term. */
static double added_cost(const Attempt *attempt, const ScClassAllocation *allocation, gint64 tasks,
                         const ScJobCap *job_cap)
{
    const ScHostClass *host_class = &attempt->problem->classes[allocation->host_class];
    ScClassAllocation with = *allocation;
    with.tasks[attempt->term] = tasks;
    return sc_class_takes(attempt->problem, host_class, with.tasks, job_cap->measure) -
           sc_class_takes(attempt->problem, host_class, allocation->tasks, job_cap->measure);
}

/* How many hosts of `allocation` can take `tasks` each. */
static gint64 hosts_for(const Attempt *attempt, const ScClassAllocation *allocation, gint64 tasks)
{
    const ScProblem *problem = attempt->problem;
    ScClassAllocation with = *allocation;
    with.tasks[attempt->term] = tasks;
    sc_work_add(problem->work, problem->term_count, 15);
    if (!sc_class_holds(problem, &problem->classes[allocation->host_class], with.tasks))
        return 0;
    double hosts = (double)allocation->count;
    for (const CapLink *cap = attempt->caps[allocation->host_class]; cap; cap = cap->next) {
        guint i = cap->index;
        sc_work_add(problem->work, problem->term_count, 25);
        double each = added_cost(attempt, allocation, tasks, &problem->job_caps[i]);
        hosts = each > 0 ? MIN(hosts, floor((attempt->left[i] + 1e-6) / each)) : hosts;
    }
    return (gint64)MAX(hosts, 0);
}

static const ScTermFit *fit_of(const Attempt *attempt, const ScClassAllocation *allocation)
{
    return &attempt->problem->classes[allocation->host_class].fits[attempt->term];
}

/* The most tasks that the layout lets one host of `allocation` take now. */
static gint64 tasks_for(const Attempt *attempt, const ScClassAllocation *allocation)
{
    ScLayout layout = attempt->problem->terms[attempt->term].layout;
    gint64 tile = layout.kind == SC_TILED_BY_HOST ? fit_of(attempt, allocation)->tile : layout.tile;
    gint64 most = MIN(sc_divide_up(attempt->wanted, MAX(attempt->hosts_needed, 1)), tile);
    gboolean fits = hosts_for(attempt, allocation, most) > 0;
    if (fits || (layout.kind != SC_ON_ANY_HOSTS && layout.kind != SC_ON_N_HOSTS))
        return fits && most % layout.block == 0 ? most : 0;
    ScRange blocks = {0, most / layout.block};
    while (blocks.min < blocks.max)
        blocks =
            sc_bisect(blocks, hosts_for(attempt, allocation, sc_middle(blocks) * layout.block) > 0);
    return blocks.min * layout.block;
}

static int by_preference(const void *a, const void *b)
{
    const Group *x = a;
    const Group *y = b;
    if (x->compute_unit != y->compute_unit)
        return x->compute_unit < y->compute_unit ? -1 : 1;
    if (x->can_be_first != y->can_be_first)
        return x->can_be_first ? -1 : 1;
    if (x->price != y->price)
        return x->price < y->price ? -1 : 1;
    return (x->room < y->room) - (x->room > y->room);
}

static void sort_groups(Attempt *attempt)
{
    const ScJobCap slots = {SC_JOB_CAP_SLOTS, 0, NULL};
    for (guint i = 0; i < attempt->groups->len; i++) {
        Group *group = &g_array_index(attempt->groups, Group, i);
        group->room = tasks_for(attempt, &group->allocation);
        double cost = added_cost(attempt, &group->allocation, group->room, &slots);
        group->price = group->room ? cost / (double)group->room : INFINITY;
        group->compute_unit = fit_of(attempt, &group->allocation)->compute_unit;
        group->can_be_first = fit_of(attempt, &group->allocation)->can_be_first;
    }
    sc_work_add(attempt->problem->work, attempt->groups->len, 200);
    g_array_sort(attempt->groups, by_preference);
}

/* Fills as many hosts of one group as possible. They become a new group at the end of the array. */
static void fill_group(Attempt *attempt, guint index)
{
    for (;;) {
        ScClassAllocation *allocation = &g_array_index(attempt->groups, Group, index).allocation;
        gint64 tasks = attempt->wanted && allocation->count ? tasks_for(attempt, allocation) : 0;
        if (!tasks)
            return;
        Group filled = g_array_index(attempt->groups, Group, index);
        gint64 hosts = MIN(hosts_for(attempt, allocation, tasks), attempt->wanted / tasks);
        if (attempt->hosts_needed > 0)
            hosts = MIN(hosts, attempt->wanted - (tasks - 1) * attempt->hosts_needed);
        attempt->hosts_needed -= hosts;
        filled.allocation.count = hosts;
        filled.allocation.tasks[attempt->term] = tasks;
        for (const CapLink *cap = attempt->caps[allocation->host_class]; cap; cap = cap->next)
            attempt->left[cap->index] -=
                added_cost(attempt, allocation, tasks, &attempt->problem->job_caps[cap->index]) *
                (double)hosts;
        attempt->wanted -= tasks * hosts;
        allocation->count -= hosts;
        g_array_append_val(attempt->groups, filled);
    }
}

/* Checks the rules that filling ignores: the first host, the number of hosts, and compute units. */
static gboolean keeps_rules(const Attempt *attempt, guint first_filled)
{
    const ScProblemTerm *term = &attempt->problem->terms[attempt->term];
    gboolean has_first_host = FALSE;
    gint64 hosts = 0;
    gint64 units = 0;
    gint64 short_units = 0;
    gint64 in_unit = 0;
    ScRange ranges = {SC_OPEN, 0};
    for (guint i = first_filled; i < attempt->groups->len; i++) {
        const Group *group = &g_array_index(attempt->groups, Group, i);
        const ScTermFit *fit = fit_of(attempt, &group->allocation);
        has_first_host |= fit->can_be_first;
        hosts += group->allocation.count;
        in_unit += group->allocation.count * group->allocation.tasks[attempt->term];
        if (i + 1 < attempt->groups->len && group[1].compute_unit == fit->compute_unit)
            continue;
        units++;
        short_units += in_unit < term->usable_tasks;
        ranges = sc_range_cover(ranges, sc_exactly(in_unit));
        in_unit = 0;
    }
    return has_first_host && attempt->hosts_needed <= 0 &&
           (!term->layout.hosts || hosts <= term->layout.hosts) &&
           (!term->max_compute_units || units <= term->max_compute_units) && short_units <= 1 &&
           (!term->balance || ranges.max - ranges.min <= 1);
}

static guint64 key_of(const Attempt *attempt, const Group *group)
{
    return sc_term_group(&attempt->problem->terms[attempt->term],
                         fit_of(attempt, &group->allocation));
}

static void start_term(Attempt *attempt)
{
    const ScProblemTerm *term = &attempt->problem->terms[attempt->term];
    attempt->wanted = term->tasks.min;
    attempt->hosts_needed = MIN(term->layout.least_hosts, term->tasks.min);
}

/* Places the term on the hosts that have `key`. If that fails, it changes nothing. */
static gboolean fill_term(Attempt *attempt, guint64 key)
{
    guint count = attempt->groups->len;
    gsize left_size = attempt->problem->job_cap_count * sizeof(double);
    gint64 *hosts = SC_NEW_ARRAY(attempt->scratch, gint64, count); /* in each group, at first */
    const double *left = sc_arena_copy(attempt->scratch, attempt->left, left_size);
    guint reached = 0;
    for (; reached < count && attempt->wanted; reached++) {
        const Group *group = &g_array_index(attempt->groups, Group, reached);
        hosts[reached] = group->allocation.count;
        if (key_of(attempt, group) == key)
            fill_group(attempt, reached);
    }
    if (!attempt->wanted && keeps_rules(attempt, count))
        return TRUE;
    g_array_set_size(attempt->groups, count);
    for (guint i = 0; i < reached; i++)
        g_array_index(attempt->groups, Group, i).allocation.count = hosts[i];
    memcpy(attempt->left, left, left_size);
    start_term(attempt);
    return FALSE;
}

static gboolean place_term(Attempt *attempt)
{
    guint64 tried[MOST_ATTEMPTS];
    guint tries = 0;
    start_term(attempt);
    if (attempt->wanted)
        sort_groups(attempt);
    for (guint i = 0; i < attempt->groups->len && attempt->wanted && tries < MOST_ATTEMPTS; i++) {
        const Group *group = &g_array_index(attempt->groups, Group, i);
        guint64 key = key_of(attempt, group);
        gboolean fresh = group->room > 0;
        for (guint j = 0; j < tries; j++)
            fresh = fresh && tried[j] != key;
        if (fresh)
            fill_term(attempt, tried[tries++] = key);
    }
    return !attempt->wanted;
}

/* There may be thousands of caps, of which only a few count any one class. */
static const CapLink **caps_by_class(ScArena *arena, const ScProblem *problem)
{
    const CapLink *on_all = NULL;
    for (guint i = 0; i < problem->job_cap_count; i++)
        on_all = problem->job_caps[i].pool ? on_all : SC_MAKE(arena, CapLink, i, on_all);
    guint classes = problem->class_count;
    const CapLink **caps = SC_NEW_ARRAY(arena, const CapLink *, classes);
    for (guint host_class = 0; host_class < classes; host_class++)
        caps[host_class] = on_all;
    for (guint i = 0; i < problem->job_cap_count; i++) {
        const ScPool *pool = problem->job_caps[i].pool;
        sc_work_add(problem->work, pool ? pool->count : 1, 15);
        for (guint j = 0; pool && j < pool->count; j++)
            caps[pool->classes[j]] = SC_MAKE(arena, CapLink, i, caps[pool->classes[j]]);
    }
    return caps;
}

static ScList place_on(ScArena *arena, const ScProblem *problem, guint same)
{
    g_autoptr(GArray) groups =
        g_array_sized_new(FALSE, FALSE, sizeof(Group), 2 * problem->class_count);
    g_autoptr(ScArena) scratch = sc_arena_new();
    Attempt attempt = {problem, scratch, caps_by_class(scratch, problem), groups,
                       .left = SC_NEW_ARRAY(arena, double, problem->job_cap_count)};
    ScList allocations = {0};
    for (guint i = 0; i < problem->job_cap_count; i++) {
        attempt.left[i] =
            problem->job_caps[i].amount - sc_job_cap_once(problem, &problem->job_caps[i]);
        if (sc_exceeds(-attempt.left[i], 0))
            return allocations;
    }
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        Group group = {.allocation = {host_class, problem->classes[host_class].count, {0}}};
        if (problem->classes[host_class].same == same)
            g_array_append_val(groups, group);
    }
    for (; attempt.term < problem->term_count; attempt.term++) {
        if (!place_term(&attempt))
            return allocations;
    }
    for (guint i = 0; i < groups->len; i++) {
        const ScClassAllocation *allocation = &g_array_index(groups, Group, i).allocation;
        if (allocation->count > 0 &&
            sc_class_takes(problem, &problem->classes[allocation->host_class], allocation->tasks,
                           SC_JOB_CAP_HOSTS) > 0)
            sc_list_add(arena, &allocations, SC_COPY(arena, ScClassAllocation, allocation));
    }
    return allocations;
}

ScList sc_place_greedily(ScArena *arena, const ScProblem *problem)
{
    guint keys = problem->term_count <= SC_MOST_JOINT_TERMS ? sc_same_count(problem) : 0;
    ScList allocations = {0};
    for (guint same = 1; same <= MIN(keys, MOST_ATTEMPTS) && !allocations.length; same++)
        allocations = place_on(arena, problem, same);
    return allocations;
}
