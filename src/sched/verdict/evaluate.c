#include "sched/verdict/evaluate.h"

#include "base/error.h"
#include "eval/evaluate.h"
#include "sched/verdict/fixes.h"
#include "sched/verdict/scheduler_rules.h"
#include "sched/verdict/translated.h"

/* On another scheduler's queues, only --limit and --hosts count for a request to bsub. */
static ScResult *evaluate_bsub(const ScRequest *request, const ScCluster *cluster,
                               const ScContext *context, GError **error)
{
    g_autoptr(GError) mismatch = NULL;
    if (sc_cluster_suits_lsf(cluster, "a request to bsub", &mismatch))
        return sc_evaluate_bsub(request, cluster, context, error);
    g_autoptr(ScCluster) bare = sc_cluster_of_scheduler(cluster, NULL, error);
    ScResult *result = bare ? sc_evaluate_bsub(request, bare, context, error) : NULL;
    if (!result)
        return NULL;
    sc_arena_own(result->arena, g_steal_pointer(&bare), (GDestroyNotify)sc_cluster_free);
    sc_diag(&result->diags, SC_WARNING, SC_CODE_FOREIGN_REQUEST, SC_NOWHERE, "%s",
            mismatch->message);
    result->not_checked = (ScList){0};
    if (!sc_verdict_blocks(result->verdict))
        sc_result_not_checked(result,
                              SC_SAY(result->arena, "all that was read about the {name} cluster",
                                     .name = cluster->other_scheduler));
    return result;
}

/* The verdict on such a job takes several evaluations, and holds only if all were finished. */
static ScResult *evaluate_foreign(const ScRequest *request, const ScCluster *cluster,
                                  const ScContext *context, GError **error)
{
    ScResult *result = sc_evaluate_translated(request, cluster, context, error);
    if (result && sc_work_is_spent(context->work)) {
        sc_fail_work(error, "checking this job on this cluster");
        g_clear_pointer(&result, sc_result_free);
    }
    return result;
}

ScResult *sc_evaluate(const ScRequest *request, const ScCluster *cluster, const ScContext *context,
                      GError **error)
{
    if (!request->foreign)
        return evaluate_bsub(request, cluster, context, error);
    ScContext counted = *context;
    counted.work = &(ScWork){0};
    ScResult *result = evaluate_foreign(request, cluster, &counted, error);
    if (result)
        sc_find_foreign_fixes(result, request->foreign, cluster, &counted);
    return result;
}

static void show_started(ScResult *result, const ScJob *job)
{
    const ScForeignFacts *facts = job->foreign;
    gint64 slots = facts->slots.min ? facts->slots.min : sc_job_slots(job);
    gint64 hosts = facts->hosts.min ? facts->hosts.min : job->allocation.length;
    result->verdict = SC_FITS;
    result->confirmed = TRUE;
    result->reasons = result->caveats = result->not_checked = result->assumptions = (ScList){0};
    result->open_cause = NULL;
    if (!slots)
        return;
    if (!result->sized)
        result->size = (ScSize){.tasks = {1, slots}, .hosts = {1, slots}};
    result->size.slots = sc_exactly(slots);
    result->size.hosts =
        hosts ? sc_exactly(hosts) : sc_range_overlap(result->size.hosts, (ScRange){1, slots});
    result->sized = TRUE;
}

/* What a pending job shows is only the least that it takes. Whole cores or hosts can add to it. */
static ScRange slots_to_come(const ScResult *result, const ScForeignFacts *facts)
{
    ScRange own = result->size.slots;
    return (ScRange){MAX(own.min, facts->slots.min), MAX(own.max, facts->slots.max)};
}

/* Whether slotcalc's own check has found what stops the job. Only then can it try out changes. */
static gboolean has_own_obstacle(const ScResult *result)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        gboolean is_quoted = reason->code == SC_CODE_SLURM_REASON ||
                             reason->code == SC_CODE_REFUSED || reason->code == SC_CODE_START_FAILS;
        if (sc_verdict_blocks(reason->effect) && !is_quoted)
            return !result->job->foreign->is_summary;
    }
    return FALSE;
}

static void find_fixes_for_job(ScResult *result, const ScCluster *cluster, const ScContext *context)
{
    const ScForeign *request = result->job->request->foreign;
    if (has_own_obstacle(result))
        sc_find_foreign_fixes(result, request, cluster, context);
    if (result->suggestions.length && result->job->id)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_SUBMIT_AGAIN, SC_NOWHERE,
                "to use other options, remove this job with \"%s %s\" and submit it again",
                request->scheduler->cancel_command, result->job->id);
}

ScResult *sc_explain_foreign(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                             GError **error)
{
    const ScForeignFacts *facts = job->foreign;
    const ScForeignRules *rules = sc_foreign_rules(job->request->foreign->scheduler);
    ScContext of_job = *context;
    of_job.job = job;
    of_job.work = &(ScWork){0};
    context = &of_job;
    ScResult *result = evaluate_foreign(job->request, cluster, context, error);
    if (!result)
        return NULL;
    result->job = job;
    /* The scheduler has accepted the job, so what would be refused now only keeps it waiting. */
    if (job->id && !job->request->diags.errors) {
        SC_EACH (ScReason, reason, result->reasons)
            reason->effect = MIN(reason->effect, SC_NEVER);
        result->verdict = MIN(result->verdict, SC_NEVER);
    }
    result->queue = facts->queue ? facts->queue : result->queue;
    result->grant = -1;
    result->placement = (ScList){0};
    for (guint i = 0; rules->explain_reason && i < job->reasons.length; i++) {
        ScExplainedReason explained = rules->explain_reason(job->reasons.items[i]);
        sc_list_add(result->arena, &result->pending_reasons,
                    SC_COPY(result->arena, ScExplainedReason, &explained));
    }
    /* The scheduler has already applied its settings to the figures that it shows. */
    if (facts->slots.min && result->verdict != SC_NEVER)
        result->assumptions = (ScList){0};
    if (facts->tasks && result->sized)
        result->size.tasks = sc_exactly(facts->tasks);
    if (facts->slots.min && result->sized)
        result->size.slots = facts->started ? facts->slots : slots_to_come(result, facts);

    if (facts->started) {
        show_started(result, job);
        rules->explain_started(result);
        if (rules->explain_end)
            sc_offer_next_run(result, rules->explain_end(result, cluster), cluster, context);
    } else if (facts->ended_unstarted) {
        result->reasons = (ScList){0};
        sc_result_lead_with(result, sc_reason_new(result->arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                                                  SC_SAY(result->arena, sc_say_ended_unstarted)));
    } else if ((job->id || job->reasons.length) && rules->explain_pending) {
        rules->explain_pending(result, cluster);
        find_fixes_for_job(result, cluster, context);
    } else {
        sc_find_foreign_fixes(result, job->request->foreign, cluster, context);
    }
    return result;
}
