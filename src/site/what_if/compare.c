/* LSF shows a job with all that its queue has added. That part is taken out first, so that each
 * configuration can add its own. */
#include "site/what_if/compare.h"

#include "eval/evaluate.h"
#include "eval/submit/default_limits.h"
#include "result/certain.h"
#include "site/replay/judge.h"
#include "why/own_resreq.h"

#include <math.h>

typedef struct {
    const ScQueueConfig *queue, *application; /* each may be NULL */
} Configs;

static Configs configs_of(const ScClusterState *state, const char *queue, const ScRequest *request)
{
    const char *application = sc_request_value(request, "-app");
    return (Configs){queue ? sc_queue_config_find(state->queues, queue) : NULL,
                     application ? sc_queue_config_find(state->applications, application) : NULL};
}

/* The unit of a bare number depends on the cluster, and LSF cuts digits off when it shows one. */
static gboolean is_default_memory(ScJobLimit shown, const ScQueueConfig *config)
{
    if (!config || !(config->default_memory_location || config->memory_location))
        return FALSE;
    ScAmount usual =
        config->default_memory_location ? config->default_memory_limit : config->memory_limit;
    for (ScUnit unit = SC_KB; unit <= SC_TB; unit++) {
        if (fabs(sc_amount_mb(usual, unit) - shown.amount) <= shown.precision)
            return TRUE;
    }
    return FALSE;
}

static gboolean may_be_added(ScJobLimit shown)
{
    return shown.amount > 0 && shown.origin == SC_LIMIT_OF_UNKNOWN_ORIGIN;
}

/* The changes (ScChange) that remove the limits which the job would also get without asking. A run
 * limit that is scaled for a host cannot be compared, so it is removed too. */
static ScList without_default_limits(ScArena *arena, const ScJob *job, const ScClusterState *state)
{
    Configs in = configs_of(state, sc_list_first(job->request->queues), job->request);
    double minutes = sc_default_run_limit(in.queue, in.application).amount;
    ScList changes = {0};
    if (may_be_added(job->run_limit) &&
        (job->run_limit.host || fabs(job->run_limit.amount - minutes) < 1))
        SC_ADD(arena, &changes, ScChange, "-W", NULL, NULL);
    if (may_be_added(job->memory_limit) && (is_default_memory(job->memory_limit, in.queue) ||
                                            is_default_memory(job->memory_limit, in.application)))
        SC_ADD(arena, &changes, ScChange, "-M", NULL, NULL);
    return changes;
}

static gboolean asks_for_gpus(const ScRequest *request)
{
    const char *resreq = sc_request_value(request, "-R");
    return request->gpus || (resreq && strstr(resreq, "ngpus"));
}

/* The job as it was probably submitted. `*added` is set as for a context. */
static ScJob *as_submitted(ScArena *arena, const ScJob *job, const ScClusterState *state,
                           ScOutcomes *outcomes, const ScResreq **added)
{
    ScJob *own = SC_COPY(arena, ScJob, sc_job_with_own_resreq(arena, job, state, added));
    ScList changes = without_default_limits(arena, job, state);
    outcomes->limit_left_out = changes.length > 0;
    outcomes->keeps_merged =
        job->resreq_merged && (asks_for_gpus(job->request) || !(*added || job->requested_resreq));
    if (job->resreq_merged && !outcomes->keeps_merged && !*added)
        SC_ADD(arena, &changes, ScChange, "-R", job->requested_resreq, NULL);
    ScRequest *request = changes.length ? sc_request_vary(own->request, changes) : NULL;
    if (request)
        own->request = sc_arena_own(arena, request, (GDestroyNotify)sc_request_free);
    else if (changes.length)
        outcomes->keeps_merged = job->resreq_merged;
    *added = outcomes->keeps_merged ? *added : NULL;
    /* LSF has accepted these limits, but perhaps would not under the proposal. */
    own->run_limit = own->memory_limit = (ScJobLimit){0};
    return own;
}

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

static void note_bounds(ScArena *arena, ScOutcome *outcome, const ScResult *result, Configs in)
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
    const ScResreq *added = NULL;
    const ScJob *own = as_submitted(scratch, job, sc_cluster_state_at(clusters[SC_PRESENT], minute),
                                    outcomes, &added);
    outcomes->run_minutes = own->request->run_minutes;
    for (int which = 0; which < SC_CONFIGURATIONS; which++) {
        ScContext context = contexts[which];
        context.without_fixes = TRUE;
        context.job = own;
        context.merged = outcomes->keeps_merged;
        context.added = added;
        g_autoptr(ScResult) result =
            sc_evaluate_bsub(own->request, clusters[which], &context, error);
        if (!result)
            return NULL;
        const char *queue = result->queue ? result->queue : sc_list_first(own->request->queues);
        outcomes->under[which] = outcome_of(arena, result);
        note_bounds(arena, &outcomes->under[which], result,
                    configs_of(sc_cluster_state_at(clusters[which], minute), queue, own->request));
        outcomes->queue = outcomes->queue ? outcomes->queue : sc_strdup(arena, queue);
        if (result->sized)
            outcomes->slots = result->size.slots.min;
        if (result->sized || own->request->has_tasks)
            outcomes->tasks =
                own->request->has_tasks ? own->request->tasks.min : result->size.tasks.min;
    }
    return outcomes;
}
