#include "why/pending_evidence.h"

#include "why/named_resources.h"

#define LIMIT_CAUSES (SC_CAUSE(SLOT_LIMIT) | SC_CAUSE(LIMIT) | SC_CAUSE(HOST_LIMIT))
/* Those of hosts that the job may get later, and those of hosts that are not for it. */
#define PASSING_CAUSES (SC_BUSY_CAUSES | SC_CAUSE(LOAD) | SC_CAUSE(CLOSED_HOSTS))
#define EXCLUDING_CAUSES (SC_CAUSE(UNFIT_HOSTS) | SC_CAUSE(OTHER_HOSTS))
#define OBJECT(code, ...) ((ScObjection){SC_CODE_##code, SC_SAY(result->arena, __VA_ARGS__)})

static const ScObjection none = {0};

static gboolean has_cause(const ScKnownReason *reason, guint causes)
{
    return (causes >> reason->meaning.cause & 1) != 0;
}

const ScKnownReason *sc_pending_find(const ScPendingJob *pending, guint causes)
{
    SC_EACH (const ScKnownReason, reason, pending->reasons) {
        if (has_cause(reason, causes))
            return reason;
    }
    return NULL;
}

gint64 sc_pending_hosts(const ScPendingJob *pending, guint causes)
{
    gint64 hosts = 0;
    SC_EACH (const ScKnownReason, reason, pending->reasons) {
        if (has_cause(reason, causes) && !reason->given->hosts)
            return SC_OPEN;
        hosts = sc_add(hosts, has_cause(reason, causes) ? reason->given->hosts : 0);
    }
    return hosts;
}

const ScCap *sc_pending_cap(const ScPendingJob *pending, const ScKnownReason *reason)
{
    const ScCap *smallest = NULL;
    SC_EACH (const ScCap, cap, pending->result->caps) {
        if (sc_reason_is_about(reason->given, reason->meaning, cap) &&
            (!smallest || cap->amount < smallest->amount))
            smallest = cap;
    }
    return smallest;
}

static gboolean knows_size(const ScResult *result)
{
    return result->job->tasks_known && result->job->resreq_known && result->sized;
}

/* The most hosts that one of the job's alternatives may use; 0 if the hosts are not known. */
static gint64 eligible_hosts(const ScResult *result)
{
    gint64 most = 0;
    SC_EACH (const ScPlan, plan, result->plans)
        most = MAX(most, plan->placed ? MAX(plan->eligible_hosts, 1) : 0);
    return most;
}

static gboolean has_skipped(const ScResult *result, const char *sentence)
{
    SC_EACH (const ScStatement, skipped, result->not_checked) {
        if (skipped->sentence == sentence)
            return TRUE;
    }
    return FALSE;
}

gboolean sc_pending_fits_hosts(const ScPendingJob *pending)
{
    const ScResult *result = pending->result;
    if (!knows_size(result) || !eligible_hosts(result) || result->caveats.length)
        return FALSE;
    /* A job that has to wait is given no placement. */
    return result->verdict == SC_WAITS ? !has_skipped(result, sc_say_skip_some_sizes) ||
                                             sc_reasons_have(result->reasons, SC_CODE_HOSTS_CLOSED)
                                       : result->verdict == SC_FITS && result->placement.length;
}

static ScObjection lacks_hosts(const ScPendingJob *pending)
{
    const ScResult *result = pending->result;
    if (!knows_size(result))
        return OBJECT(FACT_MISSING, sc_say_request_missing);
    if (eligible_hosts(result) && result->caveats.length)
        return OBJECT(FACT_MISSING, sc_say_check_missing, .part = sc_list_first(result->caveats));
    return OBJECT(FACT_MISSING, sc_say_host_sizes_missing);
}

/* Whether figures that were taken at `time` surely show the moment of LSF's reasons. */
static gboolean is_current(const ScPendingJob *pending, gint64 time)
{
    const gint64 most_seconds = 120;
    return time && ABS(pending->now - time) <= most_seconds;
}

static gboolean is_idle(const ScClusterState *state)
{
    SC_EACH (const ScAlikeHosts, hosts, state->alike_hosts) {
        if (hosts->spec->used || hosts->spec->state == SC_HOST_BUSY)
            return FALSE;
    }
    return TRUE;
}

static ScObjection check_limit(const ScPendingJob *pending, const ScKnownReason *reason)
{
    ScResult *result = pending->result;
    const ScCap *cap = sc_pending_cap(pending, reason);
    if (!knows_size(result) || (cap && cap->on_each_host && !sc_pending_fits_hosts(pending)))
        return lacks_hosts(pending);
    if (!cap) {
        if (!has_skipped(result, sc_say_skip_slot_limits))
            sc_result_not_checked(result, SC_SAY(result->arena, sc_say_skip_named_limit));
        return OBJECT(FACT_MISSING, sc_say_limit_missing);
    }
    if (result->size.slots.max == SC_OPEN && !eligible_hosts(result))
        return lacks_hosts(pending);
    if (pending->state->is_peer && sc_limit_counts_queue(cap->limit) &&
        (double)result->size.tasks.max > cap->amount)
        return OBJECT(REASONS_DIFFER, sc_say_range_keeps_pending, .name = cap->limit->name);
    if (result->verdict == SC_FITS && cap->usage && !cap->on_each_host && cap->usage->used <= 0 &&
        is_current(pending, cap->usage->output_time))
        return OBJECT(REASONS_DIFFER, sc_say_lsf_finds_no_room);
    return none;
}

/* A threshold on memory or on a site's resource may be one that an idle host never meets. */
static gboolean has_lasting_threshold(const ScPendingJob *pending)
{
    static const char *const keywords[] = {"MEM", "SWP", "TMP", NULL};
    SC_EACH (const ScStatement, skipped, pending->result->not_checked) {
        const char *name = skipped->sentence == sc_say_keyword_effect ? skipped->part->name : NULL;
        if (name && (g_strv_contains(keywords, name) ||
                     g_hash_table_contains(pending->state->resources, name)))
            return TRUE;
    }
    return FALSE;
}

static gboolean lacks_host_detail(const ScResult *result, ScCause cause)
{
    return (cause == SC_CAUSE_RESERVATION && has_skipped(result, sc_say_skip_some_memory)) ||
           (cause == SC_CAUSE_BUSY_HOSTS && has_skipped(result, sc_say_skip_compute_units));
}

/* Whether the hosts that are large enough may all be so only just. */
static gboolean needs_whole_memory(const ScPendingJob *pending)
{
    const double most_free = 0.97;
    const ScSize *size = &pending->result->size;
    double need = size->memory.min / (double)MAX(size->hosts.min, 1);
    gint64 tight = 0;
    gint64 larger = 0;
    SC_EACH (const ScAlikeHosts, hosts, pending->state->alike_hosts) {
        double total = hosts->spec->capacity[SC_MEMORY].max;
        tight += need <= total && need > total * most_free ? hosts->count : 0;
        larger += need <= total * most_free ? hosts->count : 0;
    }
    /* A job that may spread can reserve less on each host, unless the amount is for each host. */
    gboolean spreads = size->hosts.max != size->hosts.min && size->memory.max == size->memory.min;
    return tight && !spreads && (!larger || eligible_hosts(pending->result) <= tight);
}

static ScObjection check_reservation(const ScPendingJob *pending, const ScKnownReason *reason)
{
    ScResult *result = pending->result;
    const char *name = sc_reason_builtin(result->arena, reason->given);
    const ScStatement *missing = sc_find_unchecked_reservation(result, reason->given);
    if (!missing && (!name || g_str_equal(name, "mem")) && needs_whole_memory(pending))
        return OBJECT(FACT_MISSING, sc_say_memory_never_free);
    return (ScObjection){SC_CODE_FACT_MISSING, missing};
}

static ScObjection check_hosts(const ScPendingJob *pending, const ScKnownReason *reason)
{
    const ScResult *result = pending->result;
    ScCause cause = reason->meaning.cause;
    if (!sc_pending_fits_hosts(pending) || lacks_host_detail(result, cause))
        return sc_pending_find(pending, SC_BUSY_CAUSES)
                   ? lacks_hosts(pending)
                   : OBJECT(FACT_MISSING, sc_say_cause_and_doubt, .text = reason->meaning.meaning,
                            .part = lacks_hosts(pending).statement);
    gboolean idle = is_current(pending, pending->state->host_usage_time) && is_idle(pending->state);
    if (cause == SC_CAUSE_LOAD && (idle || has_lasting_threshold(pending)))
        return OBJECT(LOAD_THRESHOLD, sc_say_reason_not_checked, .text = reason->meaning.meaning);
    return cause == SC_CAUSE_RESERVATION ? check_reservation(pending, reason) : none;
}

static ScObjection check_run_window(const ScPendingJob *pending, const ScKnownReason *reason)
{
    const ScResult *result = pending->result;
    const ScQueueConfig *queue =
        result->queue ? sc_queue_config_find(pending->state->queues, result->queue) : NULL;
    return queue && queue->run_window && result->request->run_minutes
               ? none
               : OBJECT(FACT_MISSING, sc_say_reason_not_checked, .text = reason->meaning.meaning);
}

static ScObjection check_reason(const ScPendingJob *pending, const ScKnownReason *reason)
{
    if (reason->meaning.names_resource)
        return none; /* named_resources.c has checked it */
    if (has_cause(reason, LIMIT_CAUSES))
        return check_limit(pending, reason);
    if (has_cause(reason, PASSING_CAUSES))
        return check_hosts(pending, reason);
    return has_cause(reason, SC_CAUSE(RUN_WINDOW)) ? check_run_window(pending, reason) : none;
}

static ScObjection check_kinds(const ScPendingJob *pending)
{
    ScResult *result = pending->result;
    const ScKnownReason *reason = sc_pending_find(pending, SC_CAUSE(FAILING));
    if (reason)
        return OBJECT(START_FAILS, sc_say_start_fails, .text = reason->meaning.meaning);
    if ((reason = sc_pending_find(pending, SC_CAUSE(NOT_CHECKED))))
        return OBJECT(FACT_MISSING, sc_say_reason_not_checked, .text = reason->meaning.meaning);
    if (!(reason = sc_pending_find(pending, SC_CAUSE(UNKNOWN))))
        return none;
    sc_result_not_checked(result, SC_SAY(result->arena, sc_say_skip_unknown_reason));
    return OBJECT(UNKNOWN_REASON, sc_say_reason_unknown, .text = reason->given->text);
}

/* LSF gives one reason for each host, and a host that is busy or closed may be unfit as well. So
 * the hosts that LSF has not ruled out must be enough, and must be hosts that suit the job. */
static ScObjection check_excluded_hosts(const ScPendingJob *pending)
{
    const ScResult *result = pending->result;
    ScList own = result->reasons;
    gboolean has_host_reason = sc_pending_find(pending, PASSING_CAUSES) != NULL;
    if (!sc_pending_find(pending, EXCLUDING_CAUSES) ||
        (!has_host_reason && sc_pending_find(pending, ~EXCLUDING_CAUSES)) ||
        (result->verdict == SC_WAITS && sc_reasons_have(own, SC_CODE_RESOURCE_IN_USE) &&
         eligible_hosts(result)))
        return none;
    if (!sc_pending_fits_hosts(pending))
        return sc_pending_find(pending, SC_CAUSE(UNFIT_HOSTS)) || !has_host_reason
                   ? lacks_hosts(pending)
                   : none;
    if (sc_reasons_have(own, SC_CODE_HOSTS_CLOSED) || sc_reasons_have(own, SC_CODE_HOST_WINDOW))
        return none;
    if (!has_host_reason)
        return OBJECT(REASONS_DIFFER, sc_say_lsf_finds_no_host);
    gint64 left = sc_pending_hosts(pending, PASSING_CAUSES);
    gint64 unfit = sc_pending_hosts(pending, SC_CAUSE(UNFIT_HOSTS));
    gint64 eligible = eligible_hosts(result);
    const ScStatement *unchecked =
        unfit && eligible > left ? sc_find_unchecked_select(result) : NULL;
    if (unchecked)
        return (ScObjection){SC_CODE_FACT_MISSING, unchecked};
    /* If more hosts suit the job than are left, LSF may have ruled out some of those. */
    return eligible > left && eligible - MIN(unfit, eligible) < result->size.hosts.min
               ? OBJECT(REASONS_DIFFER, sc_say_lsf_finds_too_few_hosts)
               : none;
}

/* Waiting for other jobs cannot help if they are not what is in the way. */
static ScObjection check_room(const ScPendingJob *pending)
{
    const ScResult *result = pending->result;
    const ScKnownReason *busy = sc_pending_find(pending, SC_BUSY_CAUSES);
    if (!busy || busy->meaning.names_resource || result->verdict != SC_FITS ||
        !is_current(pending, pending->state->host_usage_time))
        return none;
    guint harmless = SC_CAUSE(BUSY_SLOTS) | SC_CAUSE(CLOSED_HOSTS) | SC_CAUSE(OTHER_HOSTS);
    gboolean only_slots = !sc_pending_find(pending, ~harmless);
    return only_slots || is_idle(pending->state) ? OBJECT(REASONS_DIFFER, sc_say_lsf_finds_no_room)
                                                 : none;
}

static ScObjection check_without_reasons(const ScPendingJob *pending)
{
    ScResult *result = pending->result;
    const char *id = result->job->id;
    if (g_strcmp0(result->job->state, "PSUSP") == 0 ||
        (result->verdict == SC_WAITS && knows_size(result)))
        return none;
    sc_result_not_checked(
        result, SC_SAY(result->arena, sc_say_skip_pending_reason, .name = id ? id : "JOBID"));
    if (!knows_size(result))
        return OBJECT(FACT_MISSING, sc_say_request_missing);
    return OBJECT(FACT_MISSING,
                  result->verdict == SC_FITS ? sc_say_no_reason_shown : sc_say_reason_missing);
}

ScObjection sc_pending_objection(const ScPendingJob *pending)
{
    if (!pending->reasons.length)
        return check_without_reasons(pending);
    ScObjection found = check_kinds(pending);
    if (!found.statement)
        found = (ScObjection){
            SC_CODE_FACT_MISSING,
            sc_find_unchecked_resource(pending->result, pending->state, pending->stated)};
    for (guint i = 0; i < pending->reasons.length && !found.statement; i++)
        found = check_reason(pending, pending->reasons.items[i]);
    if (!found.statement)
        found = check_excluded_hosts(pending);
    return found.statement ? found : check_room(pending);
}
