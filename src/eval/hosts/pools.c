#include "eval/hosts/pools.h"

#include "eval/hosts/partitions.h"
#include "eval/hosts/select_values.h"
#include "solver/solve.h"

/* The problem without the hosts that have been found to be in doubt so far. */
typedef struct {
    const ScProblemBuild *build;
    ScProblem rest;
    ScHostClass *classes; /* those of `rest` */
    gboolean needed;      /* the job cannot run without the hosts in doubt */
} Doubt;

typedef gboolean HostTest(ScEvaluation *eval, const ScCandidate *candidate, const ScHostPool *pool);

static gboolean is_in_pool(ScEvaluation *eval, const ScCandidate *candidate, const ScHostPool *pool)
{
    return sc_host_set_has(pool->hosts, candidate->host) &&
           (!pool->select || sc_host_meets(eval, candidate->spec, NULL, pool->select));
}

static gboolean has_cpu_list(G_GNUC_UNUSED ScEvaluation *eval, const ScCandidate *candidate,
                             G_GNUC_UNUSED const ScHostPool *pool)
{
    return candidate->spec->has_cpu_list;
}

/* Takes away the hosts that pass `test`. If there are any, `skipped` is said; and `caveat` too, if
 * the job is now left without a placement. `pool` may be NULL. */
static void doubt_hosts(Doubt *doubt, HostTest *test, const ScHostPool *pool, const char *skipped,
                        const char *caveat)
{
    ScEvaluation *eval = doubt->build->eval;
    gboolean any = FALSE;
    if (!sc_spend(eval, doubt->rest.class_count + eval->result->not_checked.length, 8))
        return;
    for (guint i = 0; i < doubt->rest.class_count; i++) {
        if (!test(eval, doubt->build->usable.items[i], pool))
            continue;
        if (!doubt->classes)
            doubt->classes = sc_copy_classes(eval->arena, &doubt->rest);
        doubt->classes[i].slots = 0;
        sc_refit_class(&doubt->rest, &doubt->classes[i], NULL);
        any = TRUE;
    }
    if (!any)
        return;
    const char *name = pool ? pool->name : NULL;
    SC_NOT_CHECKED(eval, skipped, .name = name, .location = pool ? pool->location : NULL);
    if (!doubt->needed && sc_solve_any(eval->arena, &doubt->rest, &(ScList){0}) == SC_NO) {
        doubt->needed = TRUE;
        sc_list_add(eval->arena, &eval->caveats, SC_SAY(eval->arena, caveat, .name = name));
    }
}

void sc_note_kept_hosts(const ScProblemBuild *build, const ScProblem *idle)
{
    ScEvaluation *eval = build->eval;
    Doubt doubt = {build, .rest = *idle};
    SC_EACH (const ScHostPool, partition, eval->state->host_partitions) {
        if (sc_has_share(eval, partition) == SC_MAYBE)
            doubt_hosts(&doubt, is_in_pool, partition, sc_say_skip_partition,
                        sc_say_caveat_partition);
    }
    SC_EACH (const ScHostPool, pool, eval->state->guaranteed_pools) {
        if (!pool->resource || sc_build_resource(build, pool->resource) >= 0)
            doubt_hosts(&doubt, is_in_pool, pool, sc_say_skip_guaranteed_pool,
                        sc_say_caveat_guaranteed_pool);
    }
    gboolean has_affinity = FALSE;
    SC_EACH (const ScTermPlan, term, build->plan->terms)
        has_affinity |= term->simple->affinity != NULL;
    if (has_affinity)
        doubt_hosts(&doubt, has_cpu_list, NULL, sc_say_skip_cpu_list, sc_say_caveat_cpu_list);
}
