#include "site/what_if/compare.h"

#include "eval/evaluate.h"
#include "eval/submit/default_limits.h"
#include "result/certain.h"
#include "site/replay/judge.h"
#include "site/what_if/own_request.h"

#include <math.h>

static ScBound bound(ScArena *arena, double amount, const char *name, const char *location)
{
    return location ? (ScBound){amount, sc_strdup(arena, name), sc_strdup(arena, location)}
                    : (ScBound){.amount = INFINITY};
}

static ScBound slot_bound(ScArena *arena, const ScResult *result)
{
    const ScCap *tightest = NULL;
    SC_EACH (const ScCap, cap, result->caps) {
        if (cap->limit->limited == SC_LIMITS_SLOTS && !cap->on_each_host && !cap->limit->percent &&
            (!tightest || cap->amount < tightest->amount))
            tightest = cap;
    }
    if (tightest)
        return bound(arena, tightest->amount, tightest->limit->name, tightest->limit->location);
    /* The limits of a job that bsub refuses may not have been looked up. */
    gboolean is_known = result->verdict != SC_REJECTED && result->verdict != SC_UNCHECKED;
    return (ScBound){.amount = is_known ? INFINITY : NAN};
}

static void note_bounds(ScArena *arena, ScOutcome *outcome, const ScResult *result, ScConfigs in)
{
    outcome->bounds[SC_BY_SLOTS] = slot_bound(arena, result);
    outcome->bounds[SC_BY_TASKS] = outcome->bounds[SC_BY_RUN_TIME] = (ScBound){.amount = NAN};
    ScDefaultLimit usual = sc_default_run_limit(in.queue, in.application);
    outcome->default_run_limit = bound(arena, usual.amount, "RUNLIMIT", usual.location);
    if (!in.queue)
        return;
    outcome->bounds[SC_BY_TASKS] =
        bound(arena, (double)in.queue->tasks.max, "TASKLIMIT",
              in.queue->tasks.max == SC_OPEN ? NULL : in.queue->tasks_location);
    outcome->bounds[SC_BY_RUN_TIME] =
        bound(arena, (double)in.queue->run_minutes, "RUNLIMIT", in.queue->run_location);
}

static ScOutcome outcome_of(ScArena *arena, const ScResult *result)
{
    ScOutcome outcome = {result->verdict, .certain = sc_result_is_certain(result)};
    if (!sc_verdict_blocks(result->verdict))
        return outcome;
    const ScReason *reason = sc_reason_that_stops(result);
    if (!reason)
        return (ScOutcome){.verdict = SC_WAITS};
    outcome.code = sc_code_names[reason->code];
    outcome.message = sc_strdup(arena, sc_reason_message(result->arena, result, reason));
    outcome.limit = sc_strdup(arena, reason->limit);
    outcome.location = sc_strdup(arena, reason->limit_location);
    return outcome;
}

const ScOutcomes *sc_compare_job(ScArena *arena, const ScJob *job,
                                 const ScCluster *const clusters[SC_CONFIGURATIONS],
                                 const ScContext contexts[SC_CONFIGURATIONS], GError **error)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    int minute = sc_week_minute_of(contexts[SC_PRESENT].time);
    ScOutcomes *outcomes = SC_NEW(arena, ScOutcomes);
    ScOwnRequest found =
        sc_own_request(scratch, job, sc_cluster_state_at(clusters[SC_PRESENT], minute));
    const ScJob *own = found.job;
    ScRange gpus[SC_CONFIGURATIONS];
    outcomes->limit_left_out = found.limit_left_out;
    outcomes->keeps_merged = found.keeps_merged;
    outcomes->run_minutes = own->request->run_minutes;
    for (int which = 0; which < SC_CONFIGURATIONS; which++) {
        ScContext context = contexts[which];
        context.without_fixes = TRUE;
        context.job = own;
        context.merged = outcomes->keeps_merged;
        context.as_new = TRUE;
        g_autoptr(ScResult) result =
            sc_evaluate_bsub(own->request, clusters[which], &context, error);
        if (!result)
            return NULL;
        const char *queue = result->queue ? result->queue : sc_list_first(own->request->queues);
        outcomes->under[which] = outcome_of(arena, result);
        gpus[which] = result->size.gpus;
        note_bounds(
            arena, &outcomes->under[which], result,
            sc_configs_of(sc_cluster_state_at(clusters[which], minute), queue, own->request));
        outcomes->queue = outcomes->queue ? outcomes->queue : sc_strdup(arena, queue);
        if (result->sized)
            outcomes->slots = result->size.slots.min;
        if (result->sized || own->request->has_tasks)
            outcomes->tasks =
                own->request->has_tasks ? own->request->tasks.min : result->size.tasks.min;
    }
    /* The job may have asked for just the GPUs that its queue gives, or have been interactive. */
    ScOutcome *proposed = &outcomes->under[SC_PROPOSED];
    if ((found.gpus_left_out && !sc_range_equal(gpus[SC_PRESENT], gpus[SC_PROPOSED])) ||
        (proposed->code == sc_code_names[SC_CODE_QUEUE_INTERACTIVE] && sc_job_may_hide(own, "-I")))
        proposed->certain = FALSE;
    return outcomes;
}
