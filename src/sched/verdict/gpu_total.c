#include "sched/verdict/gpu_total.h"

#include "base/bisect.h"
#include "eval/evaluate.h"

enum { MOST_TRIES = 64 };

static ScComponent *on_nodes(ScArena *arena, const ScComponent *whole, ScRange nodes, gint64 gpus)
{
    ScComponent *part = SC_COPY(arena, ScComponent, whole);
    part->nodes = nodes;
    if (part->fills_nodes)
        part->tasks = sc_range_multiply(nodes, sc_exactly(part->per_node));
    part->gpus.count = gpus;
    part->gpus.method = SC_PER_HOST;
    return part;
}

static ScComponent *evenly(ScArena *arena, const ScComponent *whole, gint64 nodes)
{
    return on_nodes(arena, whole, sc_exactly(nodes), sc_divide_up(whole->gpus.count, nodes));
}

/* The result lives in the case's arena. NULL if a figure is past one of slotcalc's limits. */
static const ScResult *try_component(ScForeignCase *in, ScTarget target, const ScComponent *part)
{
    const ScTranslation *translation =
        sc_translate(in->arena, in->job, sc_list_of(in->arena, part), target, NULL);
    ScResult *result = translation
                           ? sc_evaluate_bsub(translation->request, in->cluster, &in->context, NULL)
                           : NULL;
    return result ? sc_arena_own(in->arena, result, (GDestroyNotify)sc_result_free) : NULL;
}

static gboolean can_run(const ScResult *result)
{
    return result && !sc_verdict_blocks(result->verdict);
}

/* The most GPUs that `nodes` of the cluster's hosts have together; SC_OPEN if it is not known. */
static gint64 most_gpus(const ScClusterState *state, gint64 nodes)
{
    gint64 sum = state->host_count ? 0 : SC_OPEN;
    for (gint64 below = SC_OPEN; nodes > 0 && below > 0;) {
        gint64 largest = 0;
        gint64 hosts = 0;
        SC_EACH (const ScAlikeHosts, group, state->alike_hosts) {
            gint64 gpus = group->spec->gpus ? group->spec->gpus->count.max : SC_OPEN;
            if (gpus == SC_OPEN)
                return SC_OPEN;
            if (gpus >= below || gpus < largest)
                continue;
            hosts = (gpus == largest ? hosts : 0) + group->count;
            largest = gpus;
        }
        sum = sc_add(sum, sc_multiply(largest, MIN(hosts, nodes)));
        nodes -= hosts;
        below = largest;
    }
    return sum;
}

/* Returns the even division on the fewest nodes that can run, or else on the most nodes. */
static const ScComponent *find_division(ScForeignCase *in, ScTarget target,
                                        const ScComponent *whole, ScGpuTotal *total)
{
    const ScClusterState *state = sc_cluster_state_at(in->cluster, 0);
    gint64 most = total->nodes.max;
    total->available = most_gpus(state, most);
    if (total->available < total->count)
        return evenly(in->arena, whole, most);
    ScRange enough = {total->nodes.min - 1, most - 1}; /* the most nodes that are too few */
    while (enough.min < enough.max)
        enough = sc_bisect(enough, most_gpus(state, sc_middle(enough)) < total->count);
    gint64 nodes = total->nodes.min = enough.min + 1;
    gint64 last = MIN(most, nodes + MOST_TRIES);
    for (gint64 count = nodes; count <= last; count++) {
        const ScComponent *even = evenly(in->arena, whole, count);
        if (can_run(try_component(in, target, even)))
            return even;
    }
    /* On hosts that are all alike, no division is better than the even one. */
    total->unproved = last < most || state->alike_hosts.length > 1;
    return evenly(in->arena, whole, nodes);
}

static void note_rounding(ScForeignCase *in, const ScComponent *whole, const ScComponent *part)
{
    if (sc_multiply(part->nodes.min, part->gpus.count) != whole->gpus.count)
        sc_list_add(in->arena, &in->left_out,
                    sc_printf(in->arena, "a total of %s (bsub gives each host the same number)",
                              sc_count_of(in->arena, whole->gpus.count, "GPU")));
}

/* Returns the component to evaluate instead of `whole`. */
static const ScComponent *divide(ScForeignCase *in, ScTarget target, const ScComponent *whole,
                                 ScGpuTotal *total)
{
    /* The job needs at least one GPU on each node, so what stops that stops every division. */
    const ScComponent *least = on_nodes(in->arena, whole, whole->nodes, 1);
    const ScResult *result = try_component(in, target, least);
    const ScComponent *even = evenly(in->arena, whole, whole->nodes.min);
    total->count = whole->gpus.count;
    if (can_run(result)) {
        total->nodes = sc_range_overlap(whole->nodes, result->size.hosts);
        total->nodes = sc_range_is_empty(total->nodes) ? whole->nodes : total->nodes;
        even = find_division(in, target, whole, total);
        least = on_nodes(in->arena, whole, total->nodes, 1);
    }
    note_rounding(in, whole, even);
    if (!target.own_rules || (can_run(result) && !total->unproved))
        return even;
    total->for_bsub = even;
    return least;
}

ScGpuTotal sc_divide_gpus(ScForeignCase *in, ScTarget target)
{
    ScGpuTotal total = {.available = SC_OPEN};
    ScList wholes = in->components;
    in->components = (ScList){0};
    SC_EACH (const ScComponent, whole, wholes) {
        const ScComponent *part = whole;
        if (whole->gpus.method == SC_PER_JOB && !in->job->unsized && wholes.length == 1) {
            part = divide(in, target, whole, &total);
        } else if (whole->gpus.method == SC_PER_JOB && !in->job->unsized) {
            part = evenly(in->arena, whole, whole->nodes.min);
            note_rounding(in, whole, part);
            total.unproved = TRUE;
        }
        sc_list_add(in->arena, &in->components, part);
    }
    return total;
}

/* The evaluation has found the share of one node too large. The user asked for the total. */
static void restate_shortage(ScResult *result, ScGpuTotal total)
{
    SC_EACH (ScReason, reason, result->reasons) {
        if (reason->effect != SC_NEVER || reason->limit)
            continue;
        reason->figures = sc_figures_of(SC_GPUS, (double)total.count, (double)total.available);
        reason->funnel = (ScList){0};
        reason->statement = SC_SAY(result->arena,
                                   "this job needs {need:full}, but it can use at most "
                                   "{count:host}, with {have} in all",
                                   .count = total.nodes.max, .figures = reason->figures);
    }
}

static void show_total(ScResult *result, gint64 count)
{
    /* A picture would show the GPUs that were added by rounding up. */
    if (result->size.gpus.min != count)
        result->placement = (ScList){0};
    result->size.gpus = sc_exactly(count);
    SC_EACH (ScPlan, plan, result->plans) {
        plan->size.gpus = result->size.gpus;
        SC_EACH (ScTermPlan, term, plan->terms)
            term->gpus.method = SC_PER_JOB;
    }
}

void sc_restore_gpu_total(const ScForeignCase *in, ScGpuTotal total, ScResult *result)
{
    ScArena *arena = result->arena;
    if (total.unproved && total.for_bsub) {
        sc_result_caveat(result, SC_SAY(arena, sc_say_caveat_gpu_division));
        result->placement = (ScList){0};
    } else if (total.unproved && result->verdict == SC_NEVER) {
        sc_result_doubt_all(result, SC_SAY(arena, "each <host> gets the same number of the GPUs"));
    }
    if (total.for_bsub && result->verdict == SC_NEVER)
        sc_result_diagnose(result, SC_NOTE, SC_CODE_TASK_MISMATCH, SC_NOWHERE,
                           SC_SAY(arena,
                                  "each <host> of the job must get one of its GPUs, so it can use "
                                  "at most {count:host}",
                                  .count = total.count));
    if (total.available < total.count)
        restate_shortage(result, total);
    if (!total.count || !result->sized)
        return;
    if (!in->cluster->is_lsf)
        show_total(result, total.count);
    if (can_run(result) && total.nodes.max > result->size.hosts.max)
        sc_result_assume(result, SC_SAY(arena,
                                        "the job gets the fewest <host>s that can hold its GPUs, "
                                        "although it may be spread over up to {count}",
                                        .count = total.nodes.max));
}
