#include "why/explain.h"

#include "why/pending_reasons.h"

#include <string.h>

gboolean sc_job_has_started(const ScJob *job)
{
    static const char *const states[] = {"RUN",  "SSUSP", "USUSP", "DONE",
                                         "PROV", "UNKWN", "ZOMBI", NULL};
    if (job->foreign)
        return job->foreign->started;
    if (g_strcmp0(job->state, "PEND") == 0 || g_strcmp0(job->state, "PSUSP") == 0)
        return FALSE;
    return job->allocation.length || (job->state && g_strv_contains(states, job->state));
}

gint64 sc_job_slots(const ScJob *job)
{
    gint64 slots = 0;
    SC_EACH (const ScHostShare, share, job->allocation)
        slots = sc_add(slots, share->tasks);
    return slots;
}

static void conclude(ScResult *result, ScVerdict verdict, ScCode code, const char *message)
{
    ScReason *reason = sc_reason_new(result->arena, verdict, code, "%s", message);
    reason->certain = !result->assumptions.length && !result->not_checked.length;
    sc_result_lead_with(result, reason);
}

static void show_started(const ScJob *job, ScResult *result)
{
    gint64 slots = sc_job_slots(job);
    result->verdict = SC_FITS;
    result->certain = TRUE;
    result->reasons = result->suggestions = result->not_checked = (ScList){0};
    result->sized = result->sized && (slots || (job->tasks_known && job->resreq_known));
    if (!slots)
        return;
    result->assumptions = (ScList){0};
    result->open_cause = NULL;
    result->size.slots = sc_exactly(slots);
    result->size.hosts = sc_exactly(job->allocation.length);
    result->size.tasks =
        job->tasks_known && result->sized ? result->size.tasks : (ScRange){1, slots};
    result->size.tasks.max = MAX(MIN(result->size.tasks.max, slots), result->size.tasks.min);
    result->sized = TRUE;
}

static guint causes_of(const ScJob *job)
{
    guint causes = g_strcmp0(job->state, "PSUSP") == 0 ? 1U << SC_CAUSE_OUTSIDE : 0;
    SC_EACH (const ScPendingReason, reason, job->reasons)
        causes |= 1U << sc_reason_meaning(reason).cause;
    return causes;
}

static const char *first_meaning(const ScJob *job, ScCause cause)
{
    SC_EACH (const ScPendingReason, reason, job->reasons) {
        if (sc_reason_meaning(reason).cause == cause)
            return sc_reason_meaning(reason).meaning;
    }
    return "it is on hold";
}

/* Whether the job was placed on hosts of known size, rather than only not ruled out. */
static gboolean is_placed(const ScResult *result)
{
    return result->verdict == SC_FITS && result->placement.length;
}

static gboolean is_within_stated_limit(const ScResult *result, const ScContext *context)
{
    return context->limits.length && result->margin && result->size.slots.max != SC_OPEN;
}

static void conclude_undecided(const ScJob *job, ScResult *result, guint causes)
{
    const guint on_limits = 1U << SC_CAUSE_LIMIT | 1U << SC_CAUSE_SLOT_LIMIT;
    const char *wanted = !job->tasks_known || !job->resreq_known     ? "its request"
                         : causes & on_limits && !result->open_cause ? "the limit's definition"
                         : causes                                    ? "the hosts' sizes"
                                  : "a pending reason, or the cluster's limits";
    if (is_placed(result) && job->resreq_known)
        conclude(
            result, SC_UNCHECKED, SC_CODE_REASONS_DIFFER,
            "LSF finds no host that suits this job, although by what is known here some would");
    else
        conclude(result, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                 sc_printf(result->arena,
                           "whether this job can ever start cannot be told without %s", wanted));
    if (!causes && job->id)
        sc_list_add(
            result->arena, &result->not_checked,
            sc_printf(result->arena, "LSF's reason (\"bjobs -p -l %s\" shows it)", job->id));
}

/* Nothing known stands in the job's way, and yet it pends. */
static void conclude_pending(const ScJob *job, ScResult *result, const ScContext *context)
{
    ScArena *arena = result->arena;
    guint causes = causes_of(job);
    gboolean size_known = job->tasks_known && job->resreq_known && result->sized;
    if (causes & 1U << SC_CAUSE_STUCK) {
        conclude(result, SC_NEVER, SC_CODE_TASK_LIMIT, first_meaning(job, SC_CAUSE_STUCK));
    } else if (causes & 1U << SC_CAUSE_OUTSIDE) {
        conclude(result, SC_WAITS, SC_CODE_OUTSIDE_CAUSE,
                 sc_printf(arena, "%s, which is not a matter of slots",
                           first_meaning(job, SC_CAUSE_OUTSIDE)));
    } else if (result->verdict == SC_WAITS && size_known) {
        return;
    } else if (size_known && is_within_stated_limit(result, context)) {
        ScReason *reason = SC_COPY(arena, ScReason, result->margin);
        reason->effect = SC_WAITS;
        reason->certain = !result->assumptions.length;
        reason->message =
            sc_printf(arena, "%s, so it starts once other jobs have freed enough", reason->message);
        sc_result_lead_with(result, reason);
    } else if (size_known && is_placed(result) && causes != 1U << SC_CAUSE_UNFIT_HOSTS) {
        conclude(result, SC_WAITS, SC_CODE_ITS_TURN,
                 "this job fits the hosts and the known limits, so it is waiting its turn");
    } else if (causes == 1U << SC_CAUSE_PASSING) {
        conclude(result, SC_WAITS, SC_CODE_ITS_TURN, first_meaning(job, SC_CAUSE_PASSING));
    } else {
        conclude_undecided(job, result, causes);
    }
}

/* Advice on the options would rest on a task count that is not the job's. */
static void drop_advice(ScResult *result)
{
    ScList kept = {0};
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->severity == SC_ERROR || !sc_location_is_in_request(diag->location))
            sc_list_add(result->arena, &kept, diag);
    }
    result->diags.list = kept;
}

/* Without its requirement a job has at least as many slots as tasks, and no more can be said. */
static void hide_unknown_size(const ScJob *job, ScResult *result)
{
    if (job->tasks_known && job->resreq_known)
        return;
    if (!job->tasks_known)
        drop_advice(result);
    result->slots_unknown = TRUE;
    result->sized &= job->tasks_known;
    result->suggestions = (ScList){0};
    sc_list_add(
        result->arena, &result->not_checked,
        job->tasks_known
            ? "its slots (add combined_resreq to bjobs -o, or use \"bjobs -l\")"
            : "its size (use \"bjobs -l\", or min_req_proc and combined_resreq in bjobs -o)");
}

gboolean sc_waits_for_slots(const ScResult *result)
{
    const ScReason *first = sc_list_first(result->reasons);
    return result->verdict == SC_WAITS && first && first->code == SC_CODE_LIMIT_SLOTS;
}

void sc_name_holders(ScResult *result, ScList holders)
{
    if (!sc_waits_for_slots(result))
        return;
    ScList names = {0};
    SC_EACH (const ScRunningJob, holder, holders) {
        gboolean elsewhere = g_strcmp0(holder->queue, result->queue) != 0;
        if (names.length < SC_MOST_RUNNING_JOBS)
            sc_list_add(result->arena, &names,
                        sc_printf(result->arena, "%s (%s%s%s)", holder->id,
                                  sc_count_of(result->arena, holder->slots, "slot"),
                                  elsewhere && holder->queue ? " in queue " : "",
                                  elsewhere && holder->queue ? holder->queue : ""));
    }
    if (names.length)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_RUNNING_JOBS, SC_NOWHERE,
                "this user's running jobs%s: %s", holders.length > names.length ? " include" : "",
                sc_list_join(result->arena, names, ", "));
}

/* bmod takes bsub's options, and cancels one with an "n" after its name. */
static ScList freeing_command(ScArena *arena, const ScSuggestion *suggestion, const char *id)
{
    ScList words = {0};
    const ScChange *first = sc_list_first(suggestion->changes);
    gboolean only_moves = suggestion->changes.length == 1 && strcmp(first->name, "-q") == 0;
    sc_list_add(arena, &words, only_moves ? "bswitch" : "bmod");
    SC_EACH (const ScChange, change, suggestion->changes) {
        if (!only_moves)
            sc_list_add(arena, &words,
                        change->value ? change->name : sc_printf(arena, "%sn", change->name));
        if (change->value)
            sc_list_add(arena, &words, change->value);
    }
    sc_list_add(arena, &words, id ? id : "JOBID");
    return words;
}

static void note_disagreement(const ScJob *job, ScResult *result)
{
    const guint unrelated = 1U << SC_CAUSE_PASSING | 1U << SC_CAUSE_OUTSIDE;
    guint causes = causes_of(job);
    if (causes && !(causes & ~unrelated))
        sc_diag(
            &result->diags, SC_NOTE, SC_CODE_REASONS_DIFFER, SC_NOWHERE,
            "LSF gives another reason for now, but the job would stay pending once that is gone");
}

static ScContext context_of(const ScJob *job, const ScContext *context)
{
    ScContext own = *context;
    own.charges_allocation = job->charges_allocation;
    own.merged = job->resreq_merged;
    return own;
}

/* Then the request and the reason are of two jobs, or of one before and after a bswitch. */
static gboolean is_of_another_queue(const ScLimit *limit, const ScRequest *request)
{
    ScList named = limit->consumers[SC_BY_QUEUE].names;
    return named.length && !sc_list_is_all(named) && request->queues.length &&
           !sc_list_has_string(request->queues, sc_list_first(named));
}

ScResult *sc_explain(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                     ScList holders, GError **error)
{
    ScArena *arena = sc_arena_new();
    ScContext own = context_of(job, context);
    own.submitted = TRUE;
    const char *other_queue = NULL;
    SC_EACH (const ScPendingReason, reason, job->reasons) {
        const ScLimit *limit = sc_reason_limit(arena, reason);
        if (limit && is_of_another_queue(limit, job->request))
            other_queue = sc_list_first(limit->consumers[SC_BY_QUEUE].names);
        else if (limit)
            sc_list_add(arena, &own.limits, limit);
    }
    ScResult *result = sc_evaluate(job->request, cluster, &own, error);
    if (!result) {
        sc_arena_free(arena);
        return NULL;
    }
    sc_arena_own(result->arena, arena, (GDestroyNotify)sc_arena_free);
    result->job = job;
    if (other_queue)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_REASONS_DIFFER, SC_NOWHERE,
                "LSF's reason is about queue %s, which this request does not name, so its limit is "
                "not used",
                other_queue);
    if (sc_job_has_started(job)) {
        show_started(job, result);
    } else if (g_strcmp0(job->state, "EXIT") == 0) {
        conclude(result, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                 "this job has ended, and the text does not show that it ever started");
    } else if (result->verdict == SC_NEVER && (job->tasks_known || !job->id)) {
        hide_unknown_size(job, result);
        note_disagreement(job, result);
    } else if (result->verdict != SC_REJECTED) {
        if (result->verdict == SC_NEVER)
            result->reasons = (ScList){0};
        hide_unknown_size(job, result);
        conclude_pending(job, result, &own);
        sc_name_holders(result, holders);
    }
    SC_EACH (ScSuggestion, suggestion, result->suggestions)
        suggestion->command = suggestion->only_mends
                                  ? (ScList){0}
                                  : freeing_command(result->arena, suggestion, job->id);
    result->grant = -1;
    result->placement = (ScList){0};
    return result;
}

ScResult *sc_audit(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                   GError **error)
{
    ScContext own = context_of(job, context);
    own.charges_allocation = FALSE;
    ScResult *result = sc_evaluate(job->request, cluster, &own, error);
    if (!result)
        return NULL;
    result->job = job;
    gint64 slots = sc_job_slots(job);
    if (result->sized && slots &&
        (slots < result->size.slots.min || slots > result->size.slots.max)) {
        ScReason *reason = sc_reason_new(result->arena, result->verdict, SC_CODE_AUDIT_SLOTS,
                                         "LSF gave this job %s, but slotcalc counts %s",
                                         sc_count_of(result->arena, slots, "slot"),
                                         sc_range_text(result->arena, result->size.slots));
        sc_list_add(result->arena, &result->reasons, reason);
    }
    return result;
}
