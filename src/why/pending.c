#include "why/pending.h"

#include "why/named_resources.h"
#include "why/pending_evidence.h"

static ScReason *new_conclusion(ScResult *result, ScVerdict verdict, ScCode code,
                                const ScStatement *statement)
{
    ScReason *reason = sc_reason_new(result->arena, verdict, code, statement);
    sc_list_extend(result->arena, &reason->grounds.doubts, result->assumptions);
    sc_list_extend(result->arena, &reason->grounds.doubts, result->not_checked);
    return reason;
}

void sc_conclude(ScResult *result, ScVerdict verdict, ScCode code, const ScStatement *statement)
{
    sc_result_lead_with(result, new_conclusion(result, verdict, code, statement));
}

static ScList known_reasons(const ScResult *result)
{
    ScList reasons = {0};
    SC_EACH (const ScPendingReason, reason, result->job->reasons)
        SC_ADD(result->arena, &reasons, ScKnownReason, reason, sc_reason_meaning(reason));
    return reasons;
}

/* Adds the removal of -w to a suggestion. */
static void remove_dependency(ScResult *result, ScSuggestion *suggestion)
{
    ScArena *arena = result->arena;
    SC_ADD(arena, &suggestion->changes, ScChange, "-w", NULL, NULL);
    g_autoptr(ScRequest) changed = sc_request_vary(result->request, suggestion->changes);
    ScList words = changed ? sc_request_words(arena, changed, 0) : (ScList){0};
    suggestion->words = (ScList){0};
    SC_EACH (const char, word, words)
        sc_list_add(arena, &suggestion->words, sc_strdup(arena, word));
    suggestion->evaluated_words = suggestion->words;
    suggestion->only_corrects = FALSE;
    sc_list_add(arena, &suggestion->steps, SC_SAY(arena, sc_say_step_no_dependency));
    sc_list_add(arena, &suggestion->remarks, SC_SAY(arena, sc_say_remark_no_dependency));
}

static void offer_no_dependency(const ScPendingJob *pending)
{
    ScResult *result = pending->result;
    if (result->verdict != SC_NEVER) {
        ScSuggestion *only =
            SC_MAKE(result->arena, ScSuggestion, .slots = result->size.slots,
                    .gpus = result->size.gpus, .least_tasks = result->size.tasks.min);
        if (!sc_pending_fits_hosts(pending))
            only->caveats =
                sc_list_of(result->arena, SC_SAY(result->arena, sc_say_caveat_after_wait));
        result->suggestions = sc_list_of(result->arena, only);
    }
    SC_EACH (ScSuggestion, suggestion, result->suggestions)
        remove_dependency(result, suggestion);
}

/* A reason that LSF calls final stands whatever else is known of the job or the cluster. */
static gboolean conclude_final(const ScPendingJob *pending)
{
    ScResult *result = pending->result;
    ScArena *arena = result->arena;
    const ScKnownReason *stuck = sc_pending_find(pending, SC_CAUSE(STUCK));
    if (sc_pending_find(pending, SC_CAUSE(DEAD_DEPENDENCY))) {
        offer_no_dependency(pending);
        if (result->verdict != SC_NEVER)
            result->assumptions = result->not_checked = (ScList){0};
        result->doubts = (ScList){0};
        sc_result_lead_with(result, sc_reason_new(arena, SC_NEVER, SC_CODE_DEAD_DEPENDENCY,
                                                  SC_SAY(arena, sc_say_dead_dependency)));
        return TRUE;
    }
    if (stuck && !sc_reasons_have(result->reasons, SC_CODE_TASK_LIMIT))
        sc_conclude(result, SC_NEVER, SC_CODE_TASK_LIMIT,
                    SC_SAY(arena, sc_say_text, .text = stuck->meaning.meaning));
    return stuck != NULL;
}

static void wait_for_outside_cause(const ScPendingJob *pending, const char *meaning)
{
    ScResult *result = pending->result;
    gboolean checked = sc_pending_fits_hosts(pending) || result->caveats.length;
    sc_conclude(
        result, SC_WAITS, SC_CODE_OUTSIDE_CAUSE,
        SC_SAY(result->arena, checked ? sc_say_outside_cause : sc_say_text, .text = meaning));
    if (!checked)
        sc_result_caveat(result, SC_SAY(result->arena, sc_say_caveat_after_wait));
}

static void wait_for_limit(ScResult *result, const ScCap *cap)
{
    ScArena *arena = result->arena;
    const ScLimit *limit = cap->limit;
    gboolean is_tightest = result->tightest && result->tightest->statement->cap == cap;
    if (is_tightest && limit->from_pending_reason) {
        ScReason *reason = sc_reason_as_wait(arena, result->tightest);
        sc_list_extend(arena, &reason->grounds.doubts, result->assumptions);
        sc_result_lead_with(result, reason);
        return;
    }
    ScStatement *statement = SC_SAY(arena, sc_say_turn_within_limit, .name = limit->name);
    if (limit->limited == SC_LIMITS_SLOTS && !cap->on_each_host)
        statement->figures = sc_figures_of(NULL, (double)result->size.slots.min, cap->amount);
    ScReason *reason = new_conclusion(result, SC_WAITS, SC_CODE_ITS_TURN, statement);
    if (statement->figures.counted) {
        reason->limit = limit->name;
        reason->limit_location = limit->location;
    }
    sc_result_lead_with(result, reason);
}

/* The reason about hosts that are not merely busy, if the busy ones are too few for the job. */
static const ScKnownReason *find_closed_hosts(const ScPendingJob *pending)
{
    return sc_pending_hosts(pending, SC_BUSY_CAUSES) < MAX(pending->result->size.hosts.min, 1)
               ? sc_pending_find(pending, SC_CAUSE(CLOSED_HOSTS) | SC_CAUSE(LOAD))
               : NULL;
}

static void wait_for_closed_hosts(ScResult *result, const ScKnownReason *reason)
{
    gboolean of_load = reason->meaning.cause == SC_CAUSE_LOAD;
    gint64 hosts = reason->given->hosts;
    ScReason *wait = new_conclusion(
        result, SC_WAITS, of_load ? SC_CODE_LOAD_THRESHOLD : SC_CODE_HOSTS_CLOSED,
        SC_SAY(result->arena, hosts ? sc_say_waits_for_hosts : sc_say_waits_for_some_hosts,
               .count = hosts, .text = reason->meaning.meaning));
    sc_reason_uses(wait, SC_RULE_PENDING_REASON);
    sc_result_lead_with(result, wait);
    if (of_load)
        sc_result_caveat(result, SC_SAY(result->arena, sc_say_caveat_thresholds));
}

/* Names the cause of a wait that slotcalc did not find by itself. */
static void name_wait(const ScPendingJob *pending)
{
    ScResult *result = pending->result;
    ScArena *arena = result->arena;
    const ScStatement *awaited = sc_awaited_resource(result);
    const ScKnownReason *limit = sc_pending_find(pending, SC_CAUSE(SLOT_LIMIT) | SC_CAUSE(LIMIT));
    const ScKnownReason *count = sc_pending_find(pending, SC_CAUSE(JOB_COUNT));
    const ScKnownReason *closed = find_closed_hosts(pending);
    if (awaited) {
        sc_conclude(result, SC_WAITS, SC_CODE_ITS_TURN, awaited);
    } else if (limit) {
        wait_for_limit(result, sc_pending_cap(pending, limit));
    } else if (count) {
        gboolean checked = sc_pending_fits_hosts(pending) || result->caveats.length;
        sc_conclude(result, SC_WAITS, SC_CODE_ITS_TURN,
                    SC_SAY(arena, sc_say_text, .text = count->meaning.meaning));
        if (!checked)
            sc_result_caveat(result, SC_SAY(arena, sc_say_caveat_after_wait));
    } else if (closed) {
        wait_for_closed_hosts(result, closed);
    } else {
        gboolean only_reserves = !sc_pending_find(pending, SC_BUSY_CAUSES & ~SC_CAUSE(RESERVATION));
        sc_conclude(result, SC_WAITS, SC_CODE_ITS_TURN,
                    SC_SAY(arena, only_reserves ? sc_say_waits_for_reservation : sc_say_its_turn));
        if (!pending->state->from_hosts_option &&
            !(result->queue && sc_queue_config_find(pending->state->queues, result->queue)))
            sc_result_caveat(result, SC_SAY(arena, sc_say_caveat_queue_unknown));
    }
}

void sc_conclude_pending(ScResult *result, const ScClusterState *state, const ScContext *context)
{
    ScPendingJob pending = {result, state, context->time, context->limits, known_reasons(result)};
    /* The caller has taken away the reasons of a "never" that rested on a guessed size. */
    if (result->verdict == SC_NEVER)
        result->verdict = SC_UNCHECKED;
    if (conclude_final(&pending))
        return;
    ScObjection objection = sc_pending_objection(&pending);
    const ScKnownReason *outside =
        sc_pending_find(&pending, SC_CAUSE(OUTSIDE) | SC_CAUSE(RUN_WINDOW));
    if (objection.statement)
        sc_conclude(result, SC_UNCHECKED, objection.code, objection.statement);
    else if (outside || g_strcmp0(result->job->state, "PSUSP") == 0)
        wait_for_outside_cause(&pending, outside ? outside->meaning.meaning : sc_say_on_hold);
    else if (result->verdict != SC_WAITS || !result->job->tasks_known || !result->job->resreq_known)
        name_wait(&pending);
}

void sc_note_other_reason(ScResult *result)
{
    ScPendingJob pending = {.result = result, .reasons = known_reasons(result)};
    if (!conclude_final(&pending) && pending.reasons.length &&
        !sc_pending_find(&pending, ~(SC_CAUSE(JOB_COUNT) | SC_CAUSE(OUTSIDE))))
        sc_result_diagnose(result, SC_NOTE, SC_CODE_REASONS_DIFFER, SC_NOWHERE,
                           SC_SAY(result->arena, sc_say_other_reason_for_now));
}

void sc_explain_reasons(ScResult *result)
{
    const guint acts = SC_CAUSE(OUTSIDE) | SC_CAUSE(STUCK) | SC_CAUSE(DEAD_DEPENDENCY) |
                       SC_CAUSE(FAILING) | SC_CAUSE(NOT_CHECKED);
    /* The job may be unchecked for another cause, although the hosts were found large enough. */
    const ScReason *first = sc_list_first(result->reasons);
    gboolean has_slots = result->placement.length && !result->caveats.length &&
                         !result->slots_unknown && first && first->code != SC_CODE_REASONS_DIFFER;
    SC_EACH (const ScPendingReason, reason, result->job->reasons) {
        ScMeaning meaning = sc_reason_meaning(reason);
        const char *advice = meaning.advice;
        gboolean is_decided =
            result->verdict == SC_WAITS || (has_slots && meaning.cause == SC_CAUSE_BUSY_SLOTS);
        if (meaning.unless && result->verdict == SC_NEVER)
            advice = "waiting does not help";
        else if (meaning.unless && !is_decided)
            advice = sc_printf(result->arena, "%s, unless %s", advice, meaning.unless);
        SC_ADD(result->arena, &result->pending_reasons, ScExplainedReason, reason, meaning.meaning,
               advice, !(acts >> meaning.cause & 1));
    }
}
