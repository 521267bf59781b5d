#include "eval/hosts/free_slots.h"

#include "eval/hosts/hardware.h"

/* The size of the table in which the parts of one class are looked up. */
enum { REMEMBERED = 256 };

/* The hosts of one class on which the job can use equally many slots. */
typedef struct {
    ScCandidate candidate; /* first, so that parts can be sorted as candidates */
    guint host_class;
    gint64 of_use; /* the free slots, up to the most that the job can take on one host */
    gint64 free;   /* the fewest free slots among the hosts */
} Part;

static gboolean is_in_use(const ScHostSpec *spec)
{
    return spec->used || spec->state == SC_HOST_BUSY;
}

gboolean sc_has_slots_in_use(const ScProblemBuild *build)
{
    SC_EACH (const ScCandidate, candidate, build->usable) {
        SC_EACH_GROUP (group, candidate) {
            if (is_in_use(group->spec))
                return TRUE;
        }
    }
    return FALSE;
}

static gint64 free_slots(const ScEvaluation *eval, const ScHostSpec *spec, gint64 mxj)
{
    if (!is_in_use(spec))
        return SC_OPEN;
    if (spec->state == SC_HOST_BUSY || eval->request->exclusive)
        return 0;
    return mxj == SC_OPEN ? SC_OPEN : MAX(mxj - spec->used, 0);
}

/* More free slots than this on one host make no difference to the job. */
static gint64 most_of_use(const ScProblem *problem, const ScHostClass *host_class)
{
    if (problem->term_count > 1)
        return host_class->slots;
    const ScProblemTerm *term = problem->terms;
    gint64 tasks = MIN(host_class->fits->tasks, MIN(term->tasks.max, term->layout.tile));
    gint64 most = sc_charge_most(&host_class->fits->charge, tasks);
    return MIN(most, host_class->slots);
}

/* Adds the parts of one host class to `parts`. */
static void divide_class(const ScProblemBuild *build, const ScProblem *problem, guint index,
                         ScList *parts)
{
    ScEvaluation *eval = build->eval;
    const ScCandidate *candidate = build->usable.items[index];
    if (candidate->host == SC_UNLISTED) {
        SC_ADD(eval->arena, parts, Part, *candidate, index, SC_OPEN, SC_OPEN);
        return;
    }
    gint64 mxj = sc_host_mxj(eval, candidate->spec);
    gint64 most = most_of_use(problem, &problem->classes[index]);
    Part *known[REMEMBERED] = {0};
    SC_EACH_GROUP (group, candidate) {
        sc_work_add(eval->work, 1, 15);
        gint64 slots = free_slots(eval, group->spec, mxj);
        gint64 of_use = MIN(slots, most);
        Part *part = known[(guint64)of_use % REMEMBERED];
        if (!part || part->of_use != of_use) {
            part = SC_MAKE(eval->arena, Part, *candidate, index, of_use, slots);
            part->candidate.host = *group->hosts;
            part->candidate.count = 0;
            part->candidate.group_lists = part->candidate.own_groups = (ScList){0};
            known[(guint64)of_use % REMEMBERED] = part;
            sc_list_add(eval->arena, parts, part);
        }
        part->free = MIN(part->free, slots);
        /* A placement names no more hosts than the job has tasks. */
        if (part->candidate.count < build->plan->size.tasks.max)
            sc_candidate_add(eval->arena, &part->candidate, group);
        else
            part->candidate.count += group->count;
    }
}

/* For each of the `count` host classes, the indexes of its parts. */
static const ScPool *parts_by_class(ScArena *arena, guint count, ScList parts)
{
    ScPool *of_class = SC_NEW_ARRAY(arena, ScPool, count);
    SC_EACH (const Part, part, parts)
        of_class[part->host_class].count++;
    for (guint i = 0; i < count; i++)
        of_class[i] = (ScPool){0, SC_NEW_ARRAY(arena, guint, of_class[i].count)};
    for (guint i = 0; i < parts.length; i++) {
        ScPool *own = &of_class[((const Part *)parts.items[i])->host_class];
        own->classes[own->count++] = i;
    }
    return of_class;
}

static const ScPool *divide_pool(ScArena *arena, const ScPool *pool, const ScPool *parts_of)
{
    guint count = 0;
    for (guint i = 0; i < pool->count; i++)
        count += parts_of[pool->classes[i]].count;
    ScPool *divided = SC_MAKE(arena, ScPool, 0, SC_NEW_ARRAY(arena, guint, count));
    for (guint i = 0; i < pool->count; i++) {
        const ScPool *own = &parts_of[pool->classes[i]];
        for (guint part = 0; part < own->count; part++)
            divided->classes[divided->count++] = own->classes[part];
    }
    sc_pool_sort(divided);
    return divided;
}

/* Gives `problem` a host class for each of `parts`, and returns them. They share their `fits`. */
static ScHostClass *divide_problem(ScArena *arena, ScProblem *problem, ScList parts)
{
    ScHostClass *classes = SC_NEW_ARRAY(arena, ScHostClass, parts.length);
    for (guint i = 0; i < parts.length; i++) {
        const Part *part = parts.items[i];
        classes[i] = problem->classes[part->host_class];
        classes[i].count = part->candidate.count;
    }
    ScJobCap *caps = sc_arena_copy(arena, problem->job_caps, problem->job_cap_count * sizeof *caps);
    const ScPool *parts_of = NULL;
    for (ScJobCap *cap = caps; cap < caps + problem->job_cap_count; cap++) {
        if (cap->pool && !parts_of)
            parts_of = parts_by_class(arena, problem->class_count, parts);
        sc_work_check_memory(problem->work, sc_arena_size(arena));
        cap->pool = cap->pool && !sc_work_is_spent(problem->work)
                        ? divide_pool(arena, cap->pool, parts_of)
                        : NULL;
        sc_work_add(problem->work, cap->pool ? cap->pool->count : 0, 20);
    }
    problem->classes = classes;
    problem->class_count = parts.length;
    problem->job_caps = caps;
    return classes;
}

gboolean sc_keep_free_slots(ScProblemBuild *build, ScProblem *problem)
{
    ScArena *arena = build->eval->arena;
    ScList parts = {0};
    for (guint i = 0; i < problem->class_count; i++)
        divide_class(build, problem, i, &parts);
    sc_work_add(problem->work, parts.length, 500);
    sc_sort_candidates(build->eval->state, parts);
    build->usable = parts;
    build->bounds = NULL;
    build->first_hosts = build->class_at = build->found = NULL;
    divide_problem(arena, &build->problem, parts);
    ScHostClass *classes = divide_problem(arena, problem, parts);
    gboolean lowered = FALSE;
    for (guint i = 0; i < parts.length; i++) {
        const Part *part = parts.items[i];
        if (part->free >= classes[i].slots)
            continue;
        classes[i].slots = part->free;
        classes[i].fits =
            sc_arena_copy(arena, classes[i].fits, problem->term_count * sizeof(ScTermFit));
        sc_refit_class(problem, &classes[i], NULL);
        lowered = TRUE;
    }
    return lowered;
}
