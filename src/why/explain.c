#include "why/explain.h"

#include "eval/evaluate.h"
#include "result/certain.h"
#include "why/ended.h"
#include "why/job_commands.h"
#include "why/named_resources.h"
#include "why/own_resreq.h"
#include "why/pending.h"
#include "why/pending_reasons.h"
#include "why/refused.h"

/* The GPUs that bjobs lists, or else those of the request on the hosts that the job got. */
static ScRange gpus_of_started(const ScJob *job, const ScResult *result)
{
    ScRange listed = sc_job_gpus(job);
    ScRange asked = result->sized && job->resreq_known ? result->size.gpus : sc_exactly(0);
    if (listed.max != SC_OPEN || !asked.max)
        return listed.min ? listed : asked;
    const ScPlan *plan = sc_list_first(result->plans);
    const ScTermPlan *term =
        result->plans.length == 1 && plan->terms.length == 1 ? sc_plan_term(plan, 0) : NULL;
    if (term && term->gpus.method == SC_PER_HOST)
        asked = sc_range_multiply(term->gpus.each, sc_exactly(job->allocation.length));
    return (ScRange){MAX(asked.min, listed.min), MAX(asked.max, listed.min)};
}

static void show_started(const ScJob *job, ScResult *result)
{
    gint64 slots = sc_job_slots(job);
    result->verdict = SC_FITS;
    result->confirmed = TRUE;
    result->reasons = result->caveats = result->suggestions = result->not_checked = (ScList){0};
    result->sized = result->sized && (slots || (job->tasks_known && job->resreq_known));
    if (!slots)
        return;
    ScRange tasks = job->tasks_known && result->sized ? result->size.tasks : (ScRange){1, slots};
    result->size.gpus = gpus_of_started(job, result);
    result->size.tasks = (ScRange){tasks.min, MAX(MIN(tasks.max, slots), tasks.min)};
    result->size.slots = sc_exactly(slots);
    result->size.hosts = sc_exactly(job->allocation.length);
    result->sized = TRUE;
    result->assumptions = (ScList){0};
    result->open_cause = NULL;
}

/* Without the job's -R, all that is known is that it has at least as many slots as tasks. Without
 * its -n, even the warnings about its options may be wrong. */
static void hide_unknown_size(const ScJob *job, ScResult *result)
{
    if (job->tasks_known && job->resreq_known)
        return;
    ScList diags = result->diags.list;
    result->diags.list = result->suggestions = (ScList){0};
    SC_EACH (const ScDiag, diag, diags) {
        if (job->tasks_known || diag->severity == SC_ERROR ||
            !sc_location_is_in_request(diag->location))
            sc_list_add(result->arena, &result->diags.list, diag);
    }
    result->slots_unknown = TRUE;
    result->sized &= job->tasks_known;
    sc_result_not_checked(result, SC_SAY(result->arena, job->tasks_known ? sc_say_skip_job_slots
                                                                         : sc_say_skip_job_size));
}

static gboolean waits_for_gpu_limit(const ScResult *result)
{
    const ScReason *first = sc_list_first(result->reasons);
    if (result->verdict != SC_WAITS || !first)
        return FALSE;
    return first->code == SC_CODE_ITS_TURN
               ? sc_has_reason_of_gpu_limit(result)
               : first->limit && g_strcmp0(first->figures.resource, SC_GPUS) == 0;
}

gboolean sc_waits_for_own_jobs(const ScResult *result)
{
    const ScReason *first = sc_list_first(result->reasons);
    return waits_for_gpu_limit(result) ||
           (result->verdict == SC_WAITS && first && first->code == SC_CODE_LIMIT_SLOTS);
}

void sc_name_running_jobs(ScResult *result, ScList all)
{
    if (!sc_waits_for_own_jobs(result))
        return;
    gboolean of_gpus = waits_for_gpu_limit(result);
    ScList running = {0};
    SC_EACH (const ScRunningJob, job, all) {
        if (job->gpus || !of_gpus)
            sc_list_add(result->arena, &running, job);
    }
    if (!running.length)
        return;
    gboolean is_part = running.length > SC_MOST_RUNNING_JOBS || running.length < all.length;
    ScStatement note = {.sentence = is_part ? sc_say_some_running_jobs : sc_say_running_jobs};
    for (guint i = 0; i < MIN(running.length, SC_MOST_RUNNING_JOBS); i++) {
        const ScRunningJob *job = running.items[i];
        gboolean elsewhere = job->queue && g_strcmp0(job->queue, result->queue) != 0;
        sc_list_add(result->arena, &note.parts,
                    SC_SAY(result->arena,
                           elsewhere ? sc_say_running_job_elsewhere : sc_say_running_job,
                           .name = job->id, .count = of_gpus ? job->gpus : job->slots,
                           .kind = of_gpus ? "GPU" : "slot", .queue = job->queue));
    }
    sc_result_diagnose(result, SC_NOTE, SC_CODE_RUNNING_JOBS, SC_NOWHERE, &note);
}

static ScResult *evaluate_job(const ScJob *job, const ScCluster *cluster, ScContext *context,
                              GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    context->merged = job->resreq_merged;
    context->job = job =
        sc_job_with_own_resreq(arena, job, sc_cluster_state_at(cluster, 0), &context->added);
    ScResult *result = sc_evaluate_bsub(job->request, cluster, context, error);
    if (!result)
        return NULL;
    sc_arena_own(result->arena, g_steal_pointer(&arena), (GDestroyNotify)sc_arena_free);
    result->job = job;
    return result;
}

/* Adds the limits that LSF's reasons state to the context. A limit of a queue that the request does
 * not name is left out, because the text then shows two jobs, or one before and after a bswitch.
 * Returns that queue, or NULL. */
static const char *add_stated_limits(ScArena *arena, const ScJob *job, ScContext *context)
{
    const char *other_queue = NULL;
    SC_EACH (const ScPendingReason, reason, job->reasons) {
        const ScLimit *limit = sc_reason_limit(arena, reason);
        if (!limit)
            continue;
        ScList named = limit->consumers[SC_BY_QUEUE].names;
        if (named.length && !sc_list_is_all(named) && job->request->queues.length &&
            !sc_list_has_string(job->request->queues, sc_list_first(named)))
            other_queue = sc_list_first(named);
        else
            sc_list_add(arena, &context->limits, limit);
    }
    return other_queue;
}

static ScList without_project(ScArena *arena, ScList words, const char *project)
{
    ScList kept = {0};
    for (guint i = 0; i < words.length; i++) {
        if (i + 1 < words.length && g_str_equal(words.items[i], "-P") &&
            g_str_equal(words.items[i + 1], project))
            i++;
        else
            sc_list_add(arena, &kept, words.items[i]);
    }
    return kept;
}

/* bjobs shows a project for every job. The one that a job gets without -P is not the user's text.
 */
static void omit_default_project(ScResult *result, const ScClusterState *state)
{
    const char *setting = sc_settings_value(&state->settings, "DEFAULT_PROJECT");
    const char *project = setting ? setting : "default";
    if (g_strcmp0(sc_request_value(result->request, "-P"), project) != 0)
        return;
    SC_EACH (ScSuggestion, suggestion, result->suggestions) {
        suggestion->words = without_project(result->arena, suggestion->words, project);
        suggestion->evaluated_words =
            without_project(result->arena, suggestion->evaluated_words, project);
    }
}

static gboolean shows_only_reasons(const ScJob *job)
{
    return !job->id && !job->tasks_known && !job->request->given.length;
}

ScResult *sc_explain(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                     ScList running, GError **error)
{
    if (job->refusal)
        return sc_explain_refused(job, cluster, context, error);
    g_autoptr(ScArena) arena = sc_arena_new();
    ScContext own = *context;
    own.submitted = TRUE;
    own.charges_allocation = job->charges_allocation;
    const char *other_queue = add_stated_limits(arena, job, &own);
    own.without_fixes |= sc_job_has_started(job) && !job->ending.ended; /* none would be shown */
    ScResult *result = evaluate_job(job, cluster, &own, error);
    if (!result)
        return NULL;
    sc_arena_own(result->arena, g_steal_pointer(&arena), (GDestroyNotify)sc_arena_free);
    if (other_queue)
        sc_result_diagnose(result, SC_WARNING, SC_CODE_REASONS_DIFFER, SC_NOWHERE,
                           &(ScStatement){sc_say_reason_of_other_queue, .queue = other_queue});
    if (sc_job_has_started(job)) {
        show_started(job, result);
    } else if (g_strcmp0(job->state, "EXIT") == 0) {
        sc_conclude(result, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                    SC_SAY(result->arena, sc_say_ended_unstarted));
    } else if (result->verdict == SC_NEVER &&
               (job->tasks_known || (!job->id && !shows_only_reasons(job)))) {
        hide_unknown_size(job, result);
        sc_note_other_reason(result);
    } else if (result->verdict != SC_REJECTED) {
        if (result->verdict == SC_NEVER)
            result->reasons = (ScList){0};
        hide_unknown_size(job, result);
        sc_conclude_pending(result, sc_cluster_state_at(cluster, 0), &own);
        if (result->verdict == SC_WAITS && shows_only_reasons(job)) {
            result->reasons = (ScList){0};
            sc_conclude(result, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                        SC_SAY(result->arena, sc_say_request_missing));
        }
        sc_name_running_jobs(result, running);
    }
    sc_explain_reasons(result);
    sc_complete_job_fixes(result, sc_cluster_state_at(cluster, 0));
    sc_add_job_commands(result, job->id);
    sc_explain_ending(result, cluster, &own);
    omit_default_project(result, sc_cluster_state_at(cluster, 0));
    result->grant = -1;
    result->placement = (ScList){0};
    return result;
}

ScResult *sc_audit(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                   GError **error)
{
    ScContext own = *context;
    ScResult *result = evaluate_job(job, cluster, &own, error);
    gint64 slots = sc_job_slots(job);
    if (!result || !result->sized || !slots ||
        (slots >= result->size.slots.min && slots <= result->size.slots.max))
        return result;
    ScArena *arena = result->arena;
    const ScStatement *statement =
        SC_SAY(arena, sc_say_audit_slots, .count = slots, .range = result->size.slots);
    /* That LSF disagrees does not make slotcalc's own verdict any surer. */
    if (!sc_result_is_certain(result))
        sc_list_add(arena, &result->doubts, statement);
    sc_list_add(arena, &result->reasons,
                sc_reason_new(arena, result->verdict, SC_CODE_AUDIT_SLOTS, statement));
    return result;
}
