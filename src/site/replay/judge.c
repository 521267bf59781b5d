#include "site/replay/judge.h"

#include "eval/choose_queue.h"
#include "eval/evaluate.h"
#include "result/certain.h"
#include "why/own_resreq.h"

static gboolean is_within(gint64 count, ScRange range)
{
    return count >= range.min && count <= range.max;
}

ScJobKind sc_job_kind(const ScJob *job)
{
    if (job->foreign)
        return SC_JOB_NOT_OF_LSF;
    if (job->refusal || !sc_job_has_started(job))
        return SC_JOB_NOT_STARTED;
    return job->tasks_known ? SC_JOB_COMPARABLE : SC_JOB_NOT_SHOWN;
}

/* A queue that is closed today, or the limits of this hour, say nothing about an earlier job. */
static gboolean is_of_the_moment(const ScReason *reason)
{
    return reason->until || reason->code == SC_CODE_QUEUE_CLOSED;
}

ScReason *sc_reason_that_stops(const ScResult *result)
{
    SC_EACH (ScReason, reason, result->reasons) {
        if (reason->effect == result->verdict && !is_of_the_moment(reason))
            return reason;
    }
    return NULL;
}

/* How `result` differs from what LSF did; NULL if it does not. A new reason is not yet listed. */
static ScReason *disagreement(const ScJob *job, const ScResult *result)
{
    if (sc_verdict_blocks(result->verdict))
        return sc_reason_that_stops(result);
    if (!result->sized || !job->resreq_known || !job->allocation.length)
        return NULL;
    ScArena *arena = result->arena;
    gint64 slots = sc_job_slots(job);
    gint64 hosts = job->allocation.length;
    /* Some records count tasks, which may be fewer than the slots. */
    ScRange possible = result->size.slots;
    possible.min = job->ending.from_report ? result->size.tasks.min : possible.min;
    if (!is_within(slots, possible))
        return sc_reason_new(
            arena, result->verdict, SC_CODE_AUDIT_SLOTS,
            SC_SAY(arena, sc_say_audit_slots, .count = slots, .range = result->size.slots));
    if (!is_within(hosts, result->size.hosts))
        return sc_reason_new(
            arena, result->verdict, SC_CODE_AUDIT_HOSTS,
            SC_SAY(arena, sc_say_audit_hosts, .count = hosts, .range = result->size.hosts));
    return NULL;
}

static gboolean another_reading_agrees(ScInput input, ScRule rule)
{
    while (input.readings.of[rule]++ < sc_rules[rule].other_readings &&
           !sc_work_is_spent(input.context->work)) {
        g_autoptr(ScEvaluation) other = sc_choose_queue(&input);
        if (!disagreement(input.context->job, other->result))
            return TRUE;
    }
    return FALSE;
}

static void try_other_readings(const ScInput *input, const ScResult *result, ScJudgement *judgement)
{
    ScRuleSet rules = result->grounds.rules;
    if (judgement->cause)
        sc_rules_unite(&rules, judgement->cause->grounds.rules);
    SC_EACH_RULE (rule, rules) {
        if (sc_rule_is_proven(rule))
            continue;
        sc_rules_add(&judgement->used, rule);
        if (!sc_rules[rule].other_readings || sc_rules_have(result->grounds.tested, rule))
            continue;
        gboolean other_agrees = another_reading_agrees(*input, rule);
        if (sc_work_is_spent(input->context->work))
            continue;
        if (judgement->cause && other_agrees)
            sc_rules_add(&judgement->refuted, rule);
        else if (!judgement->cause && !other_agrees)
            sc_rules_add(&judgement->confirmed, rule);
    }
}

/* A rule whose other reading agrees with LSF is the best suspect. Without one, the suspects are the
 * rules that the reason rests on and that have no other reading to try. */
static ScRuleSet rules_at_fault(const ScResult *result, const ScJudgement *judgement)
{
    if (sc_rules_next(judgement->refuted, SC_RULE_NONE))
        return judgement->refuted;
    const ScReason *cause = judgement->cause;
    gboolean of_slots = cause->code == SC_CODE_AUDIT_SLOTS;
    ScRuleSet rules = of_slots ? result->grounds.rules : cause->grounds.rules;
    ScRuleSet suspects = {0};
    SC_EACH_RULE (rule, rules) {
        if (!sc_rules[rule].other_readings && (of_slots || !sc_rule_is_proven(rule)))
            sc_rules_add(&suspects, rule);
    }
    if (!of_slots || !sc_rules_next(suspects, SC_RULE_NONE))
        sc_rules_add(&suspects, sc_code_rules[cause->code]);
    return suspects;
}

static void lead_with(ScResult *result, const ScReason *cause)
{
    ScList reasons = sc_list_of(result->arena, cause);
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason != cause)
            sc_list_add(result->arena, &reasons, reason);
    }
    /* That LSF disagrees does not make slotcalc's own verdict any surer. */
    if (!sc_verdict_blocks(result->verdict) && !sc_result_is_certain(result))
        sc_list_add(result->arena, &result->doubts, cause->statement);
    result->reasons = reasons;
}

const ScJob *sc_job_as_accepted(ScArena *arena, const ScJob *job, const ScClusterState *state)
{
    const char *name = sc_list_first(job->request->queues);
    const ScQueueConfig *queue = name ? sc_queue_config_find(state->queues, name) : NULL;
    if (!queue || queue->interactive != SC_TAKES_ONLY_INTERACTIVE || !sc_job_may_hide(job, "-I"))
        return job;
    ScRequest *request =
        sc_request_vary(job->request, sc_list_of(arena, SC_MAKE(arena, ScChange, "-I", "", NULL)));
    if (!request)
        return job;
    ScJob *copy = SC_COPY(arena, ScJob, job);
    copy->request = sc_arena_own(arena, request, (GDestroyNotify)sc_request_free);
    return copy;
}

ScResult *sc_judge_again(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                         ScJudgement *judgement, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScContext own = *context;
    own.without_fixes = TRUE;
    own.merged = job->resreq_merged;
    own.as_new = TRUE;
    own.work = &(ScWork){0};
    const ScClusterState *state = sc_cluster_state_at(cluster, 0);
    own.job =
        sc_job_with_own_resreq(arena, sc_job_as_accepted(arena, job, state), state, &own.added);
    ScResult *result = sc_evaluate_bsub(own.job->request, cluster, &own, error);
    if (!result)
        return NULL;
    sc_arena_own(result->arena, g_steal_pointer(&arena), (GDestroyNotify)sc_arena_free);
    result->job = own.job;
    *judgement = (ScJudgement){.cause = disagreement(own.job, result)};
    try_other_readings(&(ScInput){.request = own.job->request, .cluster = cluster, .context = &own},
                       result, judgement);
    if (judgement->cause) {
        judgement->at_fault = rules_at_fault(result, judgement);
        lead_with(result, judgement->cause);
    }
    return result;
}
