#include "eval/hosts/shared_resources.h"

#include "eval/hosts/hardware.h"
#include "eval/size/memory.h"
#include "resreq/names.h"
#include "solver/solve.h"

#include <math.h>

typedef struct {
    const ScProblemBuild *build;
    const ScProblem *problem;
    ScList bounds;     /* ScSharedBound */
    gboolean exceeded; /* by the resource that is being checked */
} Check;

ScFigures sc_shared_figures(const ScResource *resource, double need, double have)
{
    ScFigures figures = sc_figures_of(resource->name, need, have);
    figures.are_licences = resource->is_licence;
    return figures;
}

/* Whether some placements need more of the resource than others. */
static gboolean need_varies(const ScProblemBuild *build, int resource)
{
    for (guint i = 0; i < build->problem.term_count; i++) {
        const ScProblemTerm *term = &build->problem.terms[i];
        ScRange hosts = sc_plan_term(build->plan, i)->size.hosts;
        if ((term->per_host[resource] > 0 && hosts.min < hosts.max) ||
            (term->per_task[resource] > 0 && term->tasks.min < term->tasks.max))
            return TRUE;
    }
    return FALSE;
}

static void check_amount(Check *check, const ScResource *resource, ScJobCap job_cap, double need)
{
    ScArena *arena = check->build->eval->arena;
    ScFigures figures = sc_shared_figures(resource, need, job_cap.amount);
    /* If there is no placement at all, another reason says so. */
    if (isinf(figures.need) || isinf(figures.have))
        return;
    figures.at_least = job_cap.pool || need_varies(check->build, job_cap.measure);
    const char *sentence = job_cap.pool ? sc_say_instance_too_scarce : sc_say_resource_too_scarce;
    ScReason *reason = sc_reason_new(arena, SC_NEVER, SC_CODE_SHARED_RESOURCE,
                                     SC_SAY(arena, sentence, .figures = figures));
    reason->limit = resource->name;
    reason->limit_location = resource->location;
    reason->grounds.kinds = SC_RESOURCE_KINDS | SC_KIND(SC_REC_RESERVATION_USAGE);
    reason->grounds.needs_host_list = resource->names_hosts;
    if (job_cap.pool)
        reason->grounds.kinds |= SC_HOST_KINDS;
    if (resource->origin == SC_RESOURCE_GLOBAL)
        sc_reason_uses(reason, SC_RULE_GLOBAL_AMOUNT);
    check->exceeded |= sc_exceeds(figures.need, figures.have);
    SC_ADD(arena, &check->bounds, ScSharedBound, job_cap, reason);
}

static gboolean grows_with_job(const ScProblem *problem, int resource)
{
    for (guint i = 0; i < problem->term_count; i++) {
        if (problem->terms[i].per_host[resource] > 0 || problem->terms[i].per_task[resource] > 0)
            return TRUE;
    }
    return FALSE;
}

ScList sc_shared_pools(const ScProblemBuild *build, const ScResource *resource, int index)
{
    ScArena *arena = build->eval->arena;
    ScList usable = build->usable;
    ScList pools = {0};
    if (!grows_with_job(&build->problem, index))
        return pools;
    g_autoptr(GHashTable) by_instance = g_hash_table_new(NULL, NULL);
    ScPool **pool_of = SC_NEW_ARRAY(arena, ScPool *, usable.length);
    for (guint i = 0; i < usable.length; i++) {
        const ScInstance *instance = NULL;
        sc_resource_instance(resource, ((const ScCandidate *)usable.items[i])->spec, &instance);
        if (!instance || instance->each_host)
            continue;
        ScSharedPool *pool = g_hash_table_lookup(by_instance, instance);
        if (!pool) {
            pool = SC_MAKE(arena, ScSharedPool, .instance = instance);
            g_hash_table_insert(by_instance, (void *)instance, pool);
            sc_list_add(arena, &pools, pool);
        }
        pool_of[i] = &pool->classes;
        pool->classes.count++;
    }
    SC_EACH (ScSharedPool, pool, pools)
        pool->classes = (ScPool){0, SC_NEW_ARRAY(arena, guint, pool->classes.count)};
    for (guint i = 0; i < usable.length; i++) {
        if (pool_of[i])
            pool_of[i]->classes[pool_of[i]->count++] = i;
    }
    return pools;
}

static void check_shared_resource(Check *check, int index)
{
    const ScResource *resource =
        g_hash_table_lookup(check->build->eval->state->resources, check->build->resources[index]);
    if (!resource || resource->per_host || sc_build_is_gpus(check->build, index) ||
        !sc_resource_runs_out(resource) || !sc_amounts_hold(check->build->eval, resource))
        return;
    check->exceeded = FALSE;
    ScJobCap total = {index, resource->total, NULL};
    check_amount(check, resource, total, sc_solve_least(check->problem, &total));
    if (resource->instances == 1 || check->exceeded)
        return;
    /* The hosts of each instance share its amount, and a job may draw on each instance. */
    ScList pools = sc_shared_pools(check->build, resource, index);
    ScArena *arena = check->build->eval->arena;
    ScJobCap *job_caps = SC_NEW_ARRAY(arena, ScJobCap, pools.length);
    for (guint i = 0; i < pools.length; i++) {
        const ScSharedPool *pool = pools.items[i];
        job_caps[i] = (ScJobCap){index, pool->instance->amount, &pool->classes};
    }
    const double *needs = sc_solve_least_of_each(arena, check->problem, job_caps, pools.length);
    for (guint i = 0; i < pools.length; i++)
        check_amount(check, resource, job_caps[i], needs[i]);
}

ScList sc_shared_bounds(const ScProblemBuild *build, const ScProblem *problem)
{
    Check check = {.build = build, .problem = problem};
    for (int i = 0; build->resources[i]; i++)
        check_shared_resource(&check, i);
    return check.bounds;
}

/* An amount that is reserved once for the job needs no arithmetic. */
static void summarise_use(ScEvaluation *eval, const ScTermPlan *term, const ScChoice *choice,
                          const char *name)
{
    ScReservation reservation = sc_reservation_of(eval, choice, name);
    gboolean per_task = reservation.method == SC_PER_TASK;
    ScRange times = per_task ? term->size.tasks : term->size.hosts;
    if (reservation.method == SC_PER_JOB || reservation.amount <= 0 || times.max <= 1 ||
        times.max == SC_OPEN)
        return;
    const ScResource *resource = g_hash_table_lookup(eval->state->resources, name);
    ScFigures figures = sc_figures_of(name, reservation.amount * (double)times.max, 0);
    figures.are_licences = resource && resource->is_licence;
    const ScStatement *least =
        SC_SAY(eval->arena, sc_say_range_from, .amount = reservation.amount * (double)times.min);
    sc_statements_add(eval->arena, &eval->result->reservations,
                      SC_SAY(eval->arena,
                             per_task ? sc_say_reserved_for_tasks : sc_say_reserved_on_hosts,
                             .range = times, .amount = reservation.amount, .figures = figures,
                             .part = times.min < times.max ? least : NULL));
}

void sc_summarise_reservations(ScEvaluation *eval)
{
    const guint most_shown = 8;
    SC_EACH (const ScPlan, plan, eval->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms) {
            const ScChoice *choice = sc_list_first(term->simple->rusage);
            for (guint i = 0; choice && i < choice->uses.length; i++) {
                const char *name = ((const ScUse *)choice->uses.items[i])->name.text;
                /* The arithmetic of the GPUs is shown already. */
                gboolean is_gpus = term->size.gpus.max && g_str_has_prefix(name, "ngpus_excl_");
                if (!sc_builtin_find(name) && !is_gpus &&
                    eval->result->reservations.length < most_shown)
                    summarise_use(eval, term, choice, name);
            }
        }
    }
}
