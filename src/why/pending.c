#include "why/pending.h"

#include "why/named_resources.h"
#include "why/pending_reasons.h"

#define CAUSE(name) (1U << SC_CAUSE_##name)

void sc_conclude(ScResult *result, ScVerdict verdict, ScCode code, const ScStatement *statement)
{
    ScReason *reason = sc_reason_new(result->arena, verdict, code, statement);
    sc_list_extend(result->arena, &reason->grounds.doubts, result->assumptions);
    sc_list_extend(result->arena, &reason->grounds.doubts, result->not_checked);
    sc_result_lead_with(result, reason);
}

/* A bit for the ScCause of each of the job's reasons. */
static guint causes_of(const ScJob *job)
{
    guint causes = g_strcmp0(job->state, "PSUSP") == 0 ? CAUSE(OUTSIDE) : 0;
    SC_EACH (const ScPendingReason, reason, job->reasons)
        causes |= 1U << sc_reason_meaning(reason).cause;
    return causes;
}

static gboolean knows_hosts(const ScResult *result)
{
    SC_EACH (const ScPlan, plan, result->plans) {
        if (plan->placed)
            return TRUE;
    }
    return FALSE;
}

/* Whether LSF also gives a reason about the hosts, or an unknown one, while no hosts are known. A
 * wait for GPUs or licences is then only a part of the answer. */
static gboolean has_unchecked_host_reason(const ScResult *result)
{
    guint causes = 0;
    SC_EACH (const ScPendingReason, reason, result->job->reasons) {
        if (!sc_reason_resource(result->arena, reason))
            causes |= 1U << sc_reason_meaning(reason).cause;
    }
    return (causes & (CAUSE(BUSY_HOSTS) | CAUSE(UNFIT_HOSTS) | CAUSE(UNKNOWN))) &&
           !knows_hosts(result);
}

/* `sentence` with the meaning of the first reason that has `cause`. */
static const ScStatement *meaning_of(const ScResult *result, ScCause cause, const char *sentence)
{
    SC_EACH (const ScPendingReason, reason, result->job->reasons) {
        if (sc_reason_meaning(reason).cause == cause)
            return SC_SAY(result->arena, sentence, .text = sc_reason_meaning(reason).meaning);
    }
    return SC_SAY(result->arena, sentence, .text = sc_say_on_hold);
}

/* Whether the job was placed on hosts of known size, rather than only not ruled out. */
static gboolean is_placed(const ScResult *result)
{
    return result->verdict == SC_FITS && result->placement.length;
}

static void conclude_undecided(ScResult *result, guint causes)
{
    const ScJob *job = result->job;
    const ScStatement *caveat = sc_list_first(result->caveats);
    const char *sentence = causes ? sc_say_host_sizes_missing : sc_say_reason_missing;
    if (!job->tasks_known || !job->resreq_known)
        sentence = sc_say_request_missing;
    else if ((causes & (CAUSE(LIMIT) | CAUSE(SLOT_LIMIT))) && !result->open_cause)
        sentence = sc_say_limit_missing;
    else if (causes && knows_hosts(result) && caveat)
        sentence = sc_say_check_missing;
    if (is_placed(result) && job->resreq_known)
        sc_conclude(result, SC_UNCHECKED, SC_CODE_REASONS_DIFFER,
                    SC_SAY(result->arena, sc_say_lsf_finds_no_host));
    else
        sc_conclude(result, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                    SC_SAY(result->arena, sentence, .part = caveat));
    if (!causes && job->id)
        sc_result_not_checked(result,
                              SC_SAY(result->arena, sc_say_skip_pending_reason, .name = job->id));
}

static gboolean limits_slots(ScList limits)
{
    SC_EACH (const ScLimit, limit, limits) {
        if (limit->limited == SC_LIMITS_SLOTS)
            return TRUE;
    }
    return FALSE;
}

void sc_conclude_pending(ScResult *result, const ScClusterState *state, ScList stated)
{
    const ScJob *job = result->job;
    guint causes = causes_of(job);
    gboolean size_known = job->tasks_known && job->resreq_known && result->sized;
    const ScStatement *unchecked = sc_find_unchecked_resource(result, state, stated);
    const ScStatement *awaited = sc_awaited_resource(result);
    gboolean is_partial = (awaited || sc_reasons_have(result->reasons, SC_CODE_RESOURCE_IN_USE)) &&
                          has_unchecked_host_reason(result);
    if (causes & CAUSE(STUCK)) {
        sc_conclude(result, SC_NEVER, SC_CODE_TASK_LIMIT,
                    meaning_of(result, SC_CAUSE_STUCK, sc_say_text));
    } else if (unchecked) {
        result->caveats = (ScList){0};
        sc_conclude(result, SC_UNCHECKED, SC_CODE_FACT_MISSING, unchecked);
    } else if (causes & CAUSE(OUTSIDE)) {
        sc_conclude(result, SC_WAITS, SC_CODE_OUTSIDE_CAUSE,
                    meaning_of(result, SC_CAUSE_OUTSIDE, sc_say_outside_cause));
    } else if (result->verdict == SC_WAITS && size_known && !is_partial) {
        return;
    } else if (size_known && awaited && !is_partial) {
        sc_conclude(result, SC_WAITS, SC_CODE_ITS_TURN, awaited);
    } else if (size_known && !is_partial && limits_slots(stated) && result->tightest &&
               result->size.slots.max != SC_OPEN) {
        ScReason *reason = sc_reason_as_wait(result->arena, result->tightest);
        sc_list_extend(result->arena, &reason->grounds.doubts, result->assumptions);
        sc_result_lead_with(result, reason);
    } else if (size_known && is_placed(result) && causes != CAUSE(UNFIT_HOSTS)) {
        sc_conclude(result, SC_WAITS, SC_CODE_ITS_TURN, SC_SAY(result->arena, sc_say_its_turn));
    } else if (causes == CAUSE(PASSING)) {
        sc_conclude(result, SC_WAITS, SC_CODE_ITS_TURN,
                    meaning_of(result, SC_CAUSE_PASSING, sc_say_text));
    } else {
        conclude_undecided(result, causes);
    }
}

void sc_note_other_reason(ScResult *result)
{
    guint causes = causes_of(result->job);
    if (causes && !(causes & ~(CAUSE(PASSING) | CAUSE(OUTSIDE))))
        sc_result_diagnose(result, SC_NOTE, SC_CODE_REASONS_DIFFER, SC_NOWHERE,
                           SC_SAY(result->arena, sc_say_other_reason_for_now));
}
