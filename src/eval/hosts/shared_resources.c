#include "eval/hosts/shared_resources.h"

#include "solver/solve.h"

#include <math.h>

typedef struct {
    const ScProblemBuild *build;
    const ScProblem *problem;
    ScList bounds;     /* ScSharedBound */
    gboolean exceeded; /* by the resource that is being checked */
} Check;

static void check_amount(Check *check, const ScResource *resource, ScJobCap job_cap)
{
    ScArena *arena = check->build->eval->arena;
    ScFigures figures =
        sc_figures_of(resource->name, sc_solve_least(check->problem, &job_cap), job_cap.amount);
    /* If there is no placement at all, another reason says so. */
    if (isinf(figures.need) || isinf(figures.have))
        return;
    ScSize size = check->build->plan->size;
    figures.at_least =
        job_cap.pool || size.hosts.min < size.hosts.max || size.tasks.min < size.tasks.max;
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

/* The hosts of each instance share its amount, and a job may draw on each instance. */
static void check_instances(Check *check, const ScResource *resource, int index)
{
    ScList usable = check->build->usable;
    g_autoptr(GHashTable) pools = g_hash_table_new(NULL, NULL);
    ScList instances = {0};
    for (guint i = 0; i < usable.length; i++) {
        const ScInstance *instance = NULL;
        sc_resource_instance(resource, ((const ScCandidate *)usable.items[i])->spec, &instance);
        if (!instance || instance->each_host)
            continue;
        if (!g_hash_table_contains(pools, instance)) {
            g_hash_table_insert(pools, (void *)instance,
                                SC_NEW_ARRAY(check->build->eval->arena, gboolean, usable.length));
            sc_list_add(check->build->eval->arena, &instances, instance);
        }
        ((gboolean *)g_hash_table_lookup(pools, instance))[i] = TRUE;
    }
    SC_EACH (const ScInstance, instance, instances)
        check_amount(check, resource,
                     (ScJobCap){index, instance->amount, g_hash_table_lookup(pools, instance)});
}

static gboolean grows_with_job(const ScProblem *problem, int resource)
{
    for (guint i = 0; i < problem->term_count; i++) {
        if (problem->terms[i].per_host[resource] > 0 || problem->terms[i].per_task[resource] > 0)
            return TRUE;
    }
    return FALSE;
}

static void check_shared_resource(Check *check, int index)
{
    const ScResource *resource =
        g_hash_table_lookup(check->build->eval->state->resources, check->build->resources[index]);
    if (!resource || resource->per_host || sc_build_is_gpus(check->build, index) ||
        !sc_resource_runs_out(resource))
        return;
    check->exceeded = FALSE;
    check_amount(check, resource, (ScJobCap){index, resource->total, NULL});
    if (resource->instances > 1 && !check->exceeded && grows_with_job(check->problem, index))
        check_instances(check, resource, index);
}

ScList sc_shared_bounds(const ScProblemBuild *build, const ScProblem *problem)
{
    Check check = {.build = build, .problem = problem};
    for (int i = 0; build->resources[i]; i++)
        check_shared_resource(&check, i);
    return check.bounds;
}
