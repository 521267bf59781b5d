#include "eval/limits/cap.h"

#include "eval/hosts/hardware.h"
#include "solver/solve.h"

#include <math.h>

/* What a cap allows on one host; INFINITY when that is unknown. */
static double amount_on_host(ScEvaluation *eval, const ScCap *cap, const ScHostSpec *spec)
{
    if (cap->amount == 0)
        return 0;
    if (cap->limit->percent)
        return sc_host_room_share(eval, spec, cap->limit->resource, cap->amount);
    /* A job counts as one job on each of its hosts, whatever its size. */
    if (cap->limit->limited == SC_LIMITS_JOBS)
        return cap->amount >= 1 ? INFINITY : 0;
    if (cap->limit->limited != SC_LIMITS_SLOTS_PER_CPU)
        return cap->amount;
    gint64 processors = sc_host_processors(eval, spec);
    return processors ? ceil(cap->amount * (double)processors - 1e-9) : INFINITY;
}

gboolean sc_cap_lower_class(const ScProblemBuild *build, const ScCap *cap, guint index,
                            ScHostClass *host_class)
{
    const ScCandidate *candidate = build->usable.items[index];
    double amount = amount_on_host(build->eval, cap, candidate->spec);
    if (cap->limit->limited == SC_LIMITS_RESOURCE) {
        int resource = sc_build_resource(build, cap->limit->resource);
        if (resource < 0 || amount >= host_class->room[resource])
            return FALSE;
        host_class->room[resource] = amount;
        return TRUE;
    }
    if (amount >= (double)host_class->slots)
        return FALSE;
    host_class->slots = (gint64)amount;
    return TRUE;
}

gboolean sc_cap_on_job(const ScProblemBuild *build, const ScCap *cap, double amount,
                       ScJobCap *job_cap)
{
    const char *resource = cap->limit->resource;
    int measure = resource ? sc_build_resource(build, resource) : SC_JOB_CAP_SLOTS;
    if (cap->limit->limited == SC_LIMITS_HOSTS)
        measure = SC_JOB_CAP_HOSTS;
    /* A limit on jobs that allows none is stated as one of no slots. */
    if ((resource && measure < 0) || (cap->limit->limited == SC_LIMITS_JOBS && amount >= 1))
        return FALSE;
    *job_cap = (ScJobCap){measure, amount, sc_build_pool(build, cap->limit->hosts)};
    return TRUE;
}

double sc_least_taken(const ScProblemBuild *build, const ScJobCap *job_cap, double least)
{
    /* If there is no placement at all, another reason says so. */
    double need = isinf(least) ? 0 : ceil(least * 1e6 - 0.5) / 1e6;
    if (job_cap->measure == SC_JOB_CAP_SLOTS && !job_cap->pool)
        need = MAX(need, (double)build->plan->size.slots.min);
    return need;
}

static const struct {
    ScCounted counted;
    ScCode code;
} measures[] = {
    [SC_LIMITS_SLOTS] = {SC_SLOTS, SC_CODE_LIMIT_SLOTS},
    [SC_LIMITS_SLOTS_PER_CPU] = {SC_SLOTS, SC_CODE_LIMIT_SLOTS},
    [SC_LIMITS_JOBS] = {SC_JOBS, SC_CODE_LIMIT_JOBS},
    [SC_LIMITS_RESOURCE] = {SC_AMOUNTS, SC_CODE_LIMIT_RESOURCE},
    [SC_LIMITS_HOSTS] = {SC_HOSTS, SC_CODE_HOST_LIMIT},
};

ScFigures sc_cap_figures(const ScCap *cap, double need, double have)
{
    if (cap->limit->resource)
        return sc_figures_of(cap->limit->resource, need, have);
    return (ScFigures){measures[cap->limit->limited].counted, .need = need, .have = have};
}

/* What bjobs -p says of a job that waits for the cap; NULL where that has not been seen. */
static const char *pending_text(const ScCap *cap)
{
    const ScLimit *limit = cap->limit;
    switch (limit->style) {
    case SC_STYLE_UJOB:
        return sc_say_lsf_user_slots_in_queue;
    case SC_STYLE_QJOB:
        return sc_say_lsf_queue_slots;
    case SC_STYLE_MAX_JOBS:
        return cap->group ? NULL : sc_say_lsf_user_slots;
    case SC_STYLE_SECTION:
        return limit->consumers[SC_BY_QUEUE].names.length && !limit->host_names.names.length &&
                       limit->limited != SC_LIMITS_JOBS
                   ? sc_say_lsf_limit_on_queue
                   : NULL;
    default:
        return NULL;
    }
}

static gboolean has_only_exclusions(ScList names)
{
    SC_EACH (const char, name, names) {
        if (*name != '~')
            return FALSE;
    }
    return names.length > 0;
}

ScReason *sc_cap_reason(ScArena *arena, const ScCap *cap, ScVerdict effect, ScStatement *statement)
{
    const ScLimit *limit = cap->limit;
    ScCode code = measures[limit->limited].code;
    if (code == SC_CODE_LIMIT_SLOTS && cap->on_each_host)
        code = SC_CODE_LIMIT_HOST_SLOTS;
    statement->cap = cap;
    ScReason *reason = sc_reason_new(arena, effect, code, statement);
    reason->limit = limit->name;
    reason->limit_location = limit->location;
    reason->lsf_text = effect == SC_FITS ? NULL : pending_text(cap);

    ScGrounds *grounds = &reason->grounds;
    ScList users = limit->consumers[SC_BY_USER].names;
    grounds->replaceable = sc_limit_is_older_style(limit);
    grounds->needs_host_list = limit->host_names.names.length > 0;
    grounds->kinds = SC_KIND(SC_REC_LIMIT) | SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION);
    if (users.length && !sc_list_is_all(users))
        grounds->kinds |= SC_USER_KINDS;
    if (limit->style == SC_STYLE_SECTION && !limit->from_pending_reason)
        sc_reason_uses(reason, SC_RULE_LIMIT_SECTION);
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        if (limit->consumers[kind].names.length && kind >= SC_BY_APP)
            sc_reason_uses(reason, SC_RULE_LIMIT_APPS);
        if (has_only_exclusions(limit->consumers[kind].names))
            sc_reason_uses(reason, SC_RULE_LIMIT_ONLY_EXCLUSIONS);
    }
    if (has_only_exclusions(limit->host_names.names))
        sc_reason_uses(reason, SC_RULE_LIMIT_ONLY_EXCLUSIONS);
    if (limit->resource)
        grounds->kinds |= SC_KIND(SC_REC_RESERVATION_USAGE);
    if (grounds->needs_host_list)
        grounds->kinds |= SC_HOST_KINDS;
    return reason;
}

ScReason *sc_cap_compare(ScArena *arena, const ScCap *cap, ScFigures figures,
                         gboolean on_some_hosts)
{
    if (!sc_exceeds(figures.need, figures.have))
        return sc_cap_reason(arena, cap, SC_FITS,
                             SC_SAY(arena, sc_say_within_limit, .figures = figures));
    const char *sentence = on_some_hosts ? sc_say_above_limit_of_some_hosts : sc_say_above_limit;
    if (cap->limit->limited == SC_LIMITS_JOBS)
        sentence = sc_say_no_jobs_allowed;
    return sc_cap_reason(arena, cap, SC_NEVER, SC_SAY(arena, sentence, .figures = figures));
}

ScReason *sc_limit_compare(ScArena *arena, const ScLimit *limit, ScSize size)
{
    gboolean of_gpus = g_strcmp0(limit->resource, SC_GPUS) == 0;
    const double needs[] = {[SC_LIMITS_SLOTS] = (double)size.slots.min,
                            [SC_LIMITS_RESOURCE] =
                                of_gpus ? (double)size.gpus.min : size.memory.min,
                            [SC_LIMITS_HOSTS] = (double)size.hosts.min};
    ScCap cap = {limit, .amount = sc_amount_mb(limit->amount, SC_MB),
                 .names = SC_NEW_ARRAY(arena, const char *, SC_CONSUMERS)};
    if (needs[limit->limited] <= 0)
        return NULL;
    return sc_cap_compare(arena, SC_COPY(arena, ScCap, &cap),
                          sc_cap_figures(&cap, needs[limit->limited], cap.amount), FALSE);
}
