/* What tasks take on one host. All the methods of the solver use these sums. */
#include "solver/problem.h"

#include <math.h>
#include <stdlib.h>

gint64 sc_charge_least(const ScCharge *charge, gint64 tasks)
{
    if (!tasks)
        return 0;
    gint64 plain = sc_multiply(charge->per_task, tasks);
    gint64 units =
        charge->unit_slots ? sc_divide_up(sc_multiply(tasks, charge->units), charge->tasks) : 0;
    gint64 exclusive = sc_multiply(units, charge->unit_slots);
    return MAX(plain, MAX(exclusive, charge->whole));
}

gint64 sc_charge_most(const ScCharge *charge, gint64 tasks)
{
    gint64 least = sc_charge_least(charge, tasks);
    gint64 ranges = sc_multiply(charge->most_per_task, tasks);
    gint64 most = MIN(charge->most, ranges);
    if (charge->unit_slots && most != SC_OPEN)
        most -= most % charge->unit_slots;
    return MAX(least, most);
}

gint64 sc_charge_tasks_within(const ScCharge *charge, gint64 slots)
{
    if (slots == SC_OPEN)
        return SC_OPEN;
    if (charge->whole > slots)
        return 0;
    gint64 in_units = charge->unit_slots
                          ? sc_multiply(slots / charge->unit_slots, charge->tasks) / charge->units
                          : SC_OPEN;
    return MIN(slots / charge->per_task, in_units);
}

gint64 sc_term_fullest(const ScProblemTerm *term)
{
    return MAX(sc_layout_fullest(term->layout, term->tasks).min, 1);
}

double sc_term_need(const ScProblemTerm *term, int resource)
{
    return term->on_first_host[resource] + term->per_host[resource] +
           term->per_task[resource] * (double)sc_term_fullest(term);
}

gint64 sc_tasks_within(const ScProblemTerm *term, int resource, double room)
{
    double each = term->per_task[resource];
    if (sc_exceeds(term->per_host[resource] + each, room))
        return 0;
    double tasks = each > 0 ? floor(room / each + 1e-9) : INFINITY;
    return tasks < (double)G_MAXINT32 ? (gint64)tasks : SC_OPEN;
}

/* Terms may share an exclusive core, socket or host, so only the charges per task surely add up. */
ScRange sc_class_charge(const ScProblem *problem, const ScHostClass *host_class,
                        const gint64 *tasks)
{
    gint64 plain = 0;
    gint64 largest = 0;
    gint64 ranges = 0;
    gint64 most_charged = 0;
    for (guint i = 0; i < problem->term_count; i++) {
        const ScCharge *charge = &host_class->fits[i].charge;
        if (!tasks[i])
            continue;
        gint64 least = sc_charge_least(charge, tasks[i]);
        plain = sc_add(plain, sc_multiply(charge->per_task, tasks[i]));
        largest = MAX(largest, least);
        ranges = sc_add(ranges, sc_charge_most(charge, tasks[i]));
        most_charged = MAX(most_charged, charge->most);
    }
    gint64 least = MAX(plain, largest);
    return (ScRange){least, MAX(least, MIN(ranges, most_charged))};
}

double sc_class_takes(const ScProblem *problem, const ScHostClass *host_class, const gint64 *tasks,
                      int measure)
{
    if (measure == SC_JOB_CAP_SLOTS)
        return (double)sc_class_charge(problem, host_class, tasks).min;
    double amount = 0;
    for (guint i = 0; i < problem->term_count; i++) {
        const ScProblemTerm *term = &problem->terms[i];
        if (tasks[i] && measure == SC_JOB_CAP_HOSTS)
            return 1;
        if (tasks[i])
            amount += term->per_host[measure] + term->per_task[measure] * (double)tasks[i];
    }
    return amount;
}

gboolean sc_class_holds(const ScProblem *problem, const ScHostClass *host_class,
                        const gint64 *tasks)
{
    gint64 threads = 0;
    guint present = 0;
    for (guint i = 0; i < problem->term_count; i++) {
        if (tasks[i] > host_class->fits[i].tasks)
            return FALSE;
        threads = sc_add(threads, sc_multiply(tasks[i], host_class->fits[i].threads));
        present += tasks[i] > 0;
    }
    if (present < 2)
        return TRUE;
    for (int resource = 0; resource < SC_MOST_RESOURCES; resource++) {
        if (sc_exceeds(sc_class_takes(problem, host_class, tasks, resource),
                       host_class->room[resource]))
            return FALSE;
    }
    return threads <= host_class->threads &&
           sc_class_charge(problem, host_class, tasks).min <= host_class->slots;
}

static int by_index(const void *a, const void *b)
{
    guint x = *(const guint *)a;
    guint y = *(const guint *)b;
    return (x > y) - (x < y);
}

void sc_pool_sort(ScPool *pool)
{
    guint sorted = 1;
    while (sorted < pool->count && pool->classes[sorted - 1] < pool->classes[sorted])
        sorted++;
    if (sorted < pool->count)
        qsort(pool->classes, pool->count, sizeof(guint), by_index);
}

gboolean sc_job_cap_counts(const ScJobCap *job_cap, guint host_class)
{
    const ScPool *pool = job_cap->pool;
    return !pool || (pool->count &&
                     bsearch(&host_class, pool->classes, pool->count, sizeof(guint), by_index));
}

double sc_job_cap_once(const ScProblem *problem, const ScJobCap *job_cap)
{
    double amount = 0;
    for (guint i = 0; i < problem->term_count && job_cap->measure >= 0 && !job_cap->pool; i++)
        amount += problem->terms[i].tasks.min > 0 ? problem->terms[i].per_job[job_cap->measure] : 0;
    return amount;
}

gboolean sc_exceeds(double need, double have)
{
    return need > have + 1e-6 + have * 1e-12;
}

gboolean sc_term_has_compute_unit_rules(const ScProblemTerm *term)
{
    return term->max_compute_units || term->usable_tasks > 1 || term->balance;
}

guint64 sc_term_group(const ScProblemTerm *term, const ScTermFit *fit)
{
    return (guint64)fit->same << 32 | (term->max_compute_units == 1 ? fit->compute_unit : 0);
}

guint sc_same_count(const ScProblem *problem)
{
    guint count = 0;
    for (guint i = 0; i < problem->class_count; i++)
        count = MAX(count, problem->classes[i].same);
    return count;
}

ScHostClass *sc_copy_classes(ScArena *arena, ScProblem *problem)
{
    ScHostClass *classes =
        sc_arena_copy(arena, problem->classes, problem->class_count * sizeof(ScHostClass));
    for (guint i = 0; i < problem->class_count; i++)
        classes[i].fits =
            sc_arena_copy(arena, classes[i].fits, problem->term_count * sizeof(ScTermFit));
    problem->classes = classes;
    sc_work_add(problem->work, problem->class_count, 50 + 40 * (gint64)problem->term_count);
    return classes;
}

static guint hash_job_cap(const void *data)
{
    const ScJobCap *job_cap = data;
    guint hash = (guint)job_cap->measure;
    for (guint i = 0; job_cap->pool && i < job_cap->pool->count; i++)
        hash = hash * 1000003 + job_cap->pool->classes[i];
    return hash;
}

static gboolean on_same_thing(const void *left, const void *right)
{
    const ScJobCap *a = left;
    const ScJobCap *b = right;
    if (a->measure != b->measure || !a->pool || !b->pool)
        return a->measure == b->measure && a->pool == b->pool;
    return a->pool->count == b->pool->count &&
           (!a->pool->count ||
            memcmp(a->pool->classes, b->pool->classes, a->pool->count * sizeof(guint)) == 0);
}

ScProblem sc_with_job_caps(ScArena *arena, ScProblem problem, const ScJobCap *job_caps, guint count)
{
    guint old = problem.job_cap_count;
    ScJobCap *all = SC_NEW_ARRAY(arena, ScJobCap, old + count);
    g_autoptr(GHashTable) latest = g_hash_table_new(hash_job_cap, on_same_thing);
    for (guint i = 0; i < old + count; i++) {
        all[i] = i < old ? problem.job_caps[i] : job_caps[i - old];
        if (i >= old)
            g_hash_table_insert(latest, (void *)&job_caps[i - old], &all[i]);
    }
    sc_work_add(problem.work, old + count, 40);
    problem.job_caps = all;
    problem.job_cap_count = 0;
    for (guint i = 0; i < old + count; i++) {
        ScJobCap *kept = g_hash_table_lookup(latest, &all[i]);
        if (kept && kept != &all[i])
            kept->amount = MIN(kept->amount, all[i].amount);
        else
            all[problem.job_cap_count++] = all[i];
    }
    return problem;
}
