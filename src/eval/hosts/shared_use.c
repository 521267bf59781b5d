/* What is free of a site's resources now. That can delay a job, but never stop it for good. */
#include "eval/hosts/shared_resources.h"

#include "eval/hosts/availability.h"
#include "eval/hosts/hardware.h"
#include "eval/hosts/select_values.h"
#include "solver/solve.h"

#include <math.h>

/* One resource that the job reserves. */
typedef struct {
    const ScProblemBuild *build;
    const ScResource *resource, *now;
    int index; /* in the problem */
} Use;

/* What the job may take of an instance is its free amount, and this many times what is reserved. */
typedef enum { FREE_IF_TOTAL_HAS_RESERVED = -1, FREE = 0, FREE_AND_RESERVED = 1 } Share;

static double share_of(const ScInstance *instance, Share share)
{
    return MAX(instance->free + (double)share * instance->reserved, 0);
}

/* NULL if the output does not show which instance the host class is in. */
static const ScInstance *instance_on(const Use *use, guint host_class)
{
    const ScCandidate *candidate = use->build->usable.items[host_class];
    return sc_resource_now(use->resource, candidate->spec);
}

/* The sums over the instances that the job's hosts are in. They are infinite if one is unknown. */
static ScInstance sum_instances(const Use *use, const ScProblem *problem)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    ScInstance sum = {0};
    for (guint i = 0; i < problem->class_count; i++) {
        const ScCandidate *candidate = use->build->usable.items[i];
        const ScInstance *instance = instance_on(use, i);
        if (!instance) {
            sum.free += problem->classes[i].room[use->index] > 0 ? INFINITY : 0;
            continue;
        }
        gboolean each = instance->each_host && (use->now->rest || use->now->instances > 1);
        double times = each ? (double)candidate->count : g_hash_table_add(seen, (void *)instance);
        sum.free += times * instance->free;
        sum.reserved += times * instance->reserved;
    }
    return sum;
}

/* `problem`, in which the job gets only `share` of each instance. */
static ScProblem within(const Use *use, ScProblem problem, Share share)
{
    ScArena *arena = use->build->eval->arena;
    ScInstance sum = sum_instances(use, &problem);
    if (isfinite(sum.free) && !use->now->per_host)
        problem = sc_with_job_caps(arena, problem,
                                   &(ScJobCap){use->index, share_of(&sum, share), NULL}, 1);
    if (use->now->instances == 1 && !use->now->per_host)
        return problem;
    ScHostClass *classes = sc_copy_classes(arena, &problem);
    for (guint i = 0; i < problem.class_count; i++) {
        const ScInstance *instance = instance_on(use, i);
        double *room = &classes[i].room[use->index];
        *room = instance ? MIN(*room, share_of(instance, share)) : *room;
        sc_refit_class(&problem, &classes[i], NULL);
    }
    ScList pools = sc_shared_pools(use->build, use->now, use->index);
    ScJobCap *job_caps = SC_NEW_ARRAY(arena, ScJobCap, pools.length);
    guint count = 0;
    SC_EACH (const ScSharedPool, pool, pools) {
        ScJobCap job_cap = {use->index, share_of(pool->instance, share), &pool->classes};
        if (isfinite(job_cap.amount))
            job_caps[count++] = job_cap;
    }
    return sc_with_job_caps(arena, problem, job_caps, count);
}

static gboolean can_start(const ScProblemBuild *build, ScProblem problem)
{
    return sc_solve_any(build->eval->arena, &problem, &(ScList){0}) != SC_NO;
}

static ScFigures figures_of(const Use *use, const ScProblem *problem)
{
    ScInstance sum = sum_instances(use, problem);
    double need = sc_solve_least(problem, &(ScJobCap){use->index, INFINITY, NULL});
    ScFigures figures = sc_shared_figures(use->resource, need, sum.free + sum.reserved);
    figures.used = sum.reserved;
    return figures;
}

static void assume_use(const Use *use, ScFigures figures)
{
    ScEvaluation *eval = use->build->eval;
    sc_result_assume(
        eval->result,
        SC_SAY(eval->arena, sc_say_assume_free_amount,
               .figures = sc_shared_figures(use->resource, 0, figures.have - figures.used),
               .location = use->now->location, .part = sc_usage_age(eval, use->now->output_time)));
}

/* In how many instances the job's hosts are. */
static guint counted_instances(const Use *use)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < use->build->usable.length; i++) {
        if (instance_on(use, i))
            g_hash_table_add(seen, (void *)instance_on(use, i));
    }
    return g_hash_table_size(seen);
}

/* Without a total, the job's need is compared with what is free. */
static const ScStatement *describe_wait(const Use *use, ScFigures figures, gboolean has_total)
{
    ScArena *arena = use->build->eval->arena;
    double left = figures.have - figures.used;
    double lacking = figures.need - left;
    /* With several instances, it matters in which of them the amount is freed. */
    gboolean is_enough = lacking > 0 && counted_instances(use) == 1;
    if (has_total && isfinite(left))
        return SC_SAY(arena, sc_say_waits_for_shared_amount, .figures = figures,
                      .part = SC_SAY(arena, is_enough ? sc_say_amount_freed : sc_say_more_freed,
                                     .figures = sc_shared_figures(use->resource, lacking, 0),
                                     .count = lacking == 1 ? 1 : 2 /* singular or plural */));
    const ScStatement *reserved = SC_SAY(arena, sc_say_others_reserved, .amount = figures.used);
    return SC_SAY(arena, lacking > 0 ? sc_say_too_little_free : sc_say_too_little_free_on_hosts,
                  .figures = isfinite(left) ? sc_shared_figures(use->resource, figures.need, left)
                                            : sc_shared_figures(use->resource, NAN, NAN),
                  .name = use->resource->name, .count = left == 1 ? 1 : 2,
                  .part = figures.used > 0 ? reserved : NULL);
}

/* With `exists`, the cluster is known to have what the job needs. */
static ScReason *new_wait(ScEvaluation *eval, ScPlan *plan, const ScResource *resource,
                          gboolean exists, const ScStatement *statement)
{
    if (!exists) {
        const ScStatement *caveat = SC_SAY(eval->arena, sc_say_caveat_dynamic_total);
        SC_NOT_CHECKED(eval, sc_say_skip_dynamic_total, .name = resource->name);
        sc_statements_add(eval->arena, &eval->caveats, caveat);
    }
    ScReason *reason =
        sc_add_reason(eval, &plan->reasons, SC_WAITS, SC_CODE_RESOURCE_IN_USE, statement);
    reason->limit = resource->name;
    reason->limit_location = resource->now->location;
    reason->grounds.kinds = SC_RESOURCE_KINDS | SC_KIND(SC_REC_RESERVATION_USAGE);
    return reason;
}

static void add_wait(const Use *use, ScPlan *plan, const ScProblem *problem, gboolean exists)
{
    ScFigures figures = figures_of(use, problem);
    ScReason *reason = new_wait(use->build->eval, plan, use->resource, exists,
                                describe_wait(use, figures, exists && !use->resource->dynamic));
    if (exists && figures.used > 0 && !use->now->sum_is_confirmed)
        sc_reason_uses(reason, SC_RULE_TOTAL_IS_FREE);
    if (isfinite(figures.have))
        assume_use(use, figures);
}

static void apply_use(const Use *use, ScPlan *plan, const ScProblem *idle, ScProblem *problem)
{
    const ScProblemBuild *build = use->build;
    ScEvaluation *eval = build->eval;
    gboolean has_total = !use->resource->dynamic && sc_amounts_hold(eval, use->resource);
    if (figures_of(use, idle).need <= 0 || (has_total && sum_instances(use, problem).reserved <= 0))
        return;
    /* What an ELIM once found free exists, however old its figure is. */
    gboolean exists = has_total || can_start(build, within(use, *idle, FREE_AND_RESERVED));
    if (!sc_usage_is_fresh(eval, use->now->output_time, sc_say_skip_old_shared_use)) {
        if (!exists)
            sc_list_add_once(eval->arena, &eval->unchecked_resources, use->resource->name);
        return;
    }
    ScProblem lowered = within(use, *problem, FREE);
    if (!can_start(build, lowered)) {
        add_wait(use, plan, problem, exists);
        return;
    }
    ScFigures figures = figures_of(use, problem);
    if (figures.used > 0 && !use->now->sum_is_confirmed &&
        !can_start(build, within(use, *problem, FREE_IF_TOTAL_HAS_RESERVED)))
        sc_uses(eval, SC_RULE_TOTAL_IS_FREE);
    if (isfinite(figures.have))
        assume_use(use, figures);
    *problem = lowered;
}

/* Finds a dynamic resource in a select whose present value is known. */
typedef struct {
    const ScClusterState *state;
    const ScResource *found;
} Selected;

static void find_selected(const ScExpr *name, void *data)
{
    Selected *selected = data;
    const ScResource *resource = g_hash_table_lookup(selected->state->resources, name->text);
    if (!selected->found && resource && resource->dynamic && resource->now)
        selected->found = resource;
}

/* Takes from a term the hosts that do not meet its select now, as in select[simlic>0]. */
static void apply_select(const ScProblemBuild *build, ScPlan *plan, guint term, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    const ScExpr *select = sc_plan_term(plan, term)->simple->select;
    Selected selected = {eval->state, NULL};
    if (select)
        sc_select_resources(select, find_selected, &selected);
    const ScResource *resource = selected.found;
    if (!resource || !can_start(build, *problem))
        return;
    ScProblem lowered = *problem;
    ScHostClass *classes = sc_copy_classes(eval->arena, &lowered);
    for (guint i = 0; i < lowered.class_count; i++) {
        const ScCandidate *candidate = build->usable.items[i];
        if (sc_host_meets_now(eval, candidate->spec, select) == SC_NO)
            classes[i].fits[term].tasks = 0;
    }
    gboolean starts = can_start(build, lowered);
    if (!sc_usage_is_fresh(eval, resource->now->output_time, sc_say_skip_old_shared_use)) {
        if (!starts)
            sc_list_add_once(eval->arena, &eval->unchecked_resources, resource->name);
    } else if (starts) {
        *problem = lowered;
    } else {
        new_wait(eval, plan, resource, FALSE,
                 SC_SAY(eval->arena, sc_say_selected_not_free, .name = resource->name));
    }
}

void sc_apply_shared_use(const ScProblemBuild *build, ScPlan *plan, const ScProblem *idle,
                         ScProblem *problem)
{
    for (int i = 0; build->resources[i]; i++) {
        const ScResource *resource =
            g_hash_table_lookup(build->eval->state->resources, build->resources[i]);
        /* A job that has no placement even on an idle cluster is not waiting for other jobs. */
        if (resource && resource->now && !sc_build_is_gpus(build, i) && can_start(build, *problem))
            apply_use(&(Use){build, resource, resource->now, i}, plan, idle, problem);
    }
    for (guint term = 0; term < problem->term_count && !plan->reasons.length; term++)
        apply_select(build, plan, term, problem);
}
