#include "eval/submit/checks.h"

#include "base/text.h"
#include "eval/settings.h"
#include "resreq/names.h"

#include <string.h>

static ScReason *refuse(ScPass *pass, const char *code, const char *limit, const char *place,
                        const char *message)
{
    ScReason *reason = sc_reason_new(pass->arena, SC_REJECTED, code, "%s", message);
    reason->limit = limit;
    reason->source = place;
    reason->kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION);
    sc_list_add(pass->arena, &pass->result->reasons, reason);
    return reason;
}

static ScLevelResreq level_of(ScPass *pass, const ScProfile *profile)
{
    if (!profile || !profile->resreq)
        return (ScLevelResreq){0};
    return (ScLevelResreq){profile->resreq,
                           sc_printf(pass->arena, "%s %s", profile->kind, profile->name),
                           profile->resreq_place};
}

static ScList uses_of(ScPass *pass, const ScResreq *resreq)
{
    ScList uses = {0};
    ScList simples = resreq ? sc_resreq_simples(pass->arena, resreq) : (ScList){0};
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            SC_EACH (const ScUse, use, choice->uses) {
                if (use->amounts.length)
                    sc_list_add(pass->arena, &uses, use);
            }
        }
    }
    return uses;
}

static double amount_of(ScPass *pass, const ScUse *use)
{
    return sc_rule_amount(pass, use->name.text,
                          ((const ScQuantity *)sc_list_first(use->amounts))->amount);
}

/* FALSE if RESRSV_LIMIT does not cover the resource. */
static gboolean reservation_range(ScPass *pass, const char *resource, ScInterval *allowed)
{
    SC_EACH (const ScReservationRange, range, pass->queue->reservation_ranges) {
        if (strcmp(sc_builtin_canonical(range->resource), resource) == 0) {
            *allowed = (ScInterval){sc_rule_amount(pass, resource, range->min),
                                    sc_rule_amount(pass, resource, range->max)};
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_outside_range(ScPass *pass, const ScUse *use, ScInterval *allowed)
{
    return reservation_range(pass, use->name.text, allowed) &&
           (amount_of(pass, use) < allowed->min || amount_of(pass, use) > allowed->max);
}

static ScReason *refuse_reservation(ScPass *pass, const ScUse *use, double bound, const char *limit,
                                    const char *place)
{
    double amount = amount_of(pass, use);
    gboolean in_mb = sc_builtin_measure(use->name.text) != SC_MEASURE_PLAIN;
    const char *(*text)(ScArena *, double) = in_mb ? sc_memory_text : sc_number_text;
    ScReason *reason =
        refuse(pass, "reservation-limit", limit, place,
               sc_printf(pass->arena, "this job reserves %s of %s, but queue %s takes at %s %s",
                         text(pass->arena, amount), use->name.text, pass->queue->name,
                         amount < bound ? "least" : "most", text(pass->arena, bound)));
    reason->need = amount;
    reason->have = bound;
    reason->in_mb = in_mb;
    reason->resource = use->name.text;
    return reason;
}

static double duration_of(const ScUse *use)
{
    return use->timing && use->timing->durations.length == 1
               ? ((const ScQuantity *)sc_list_first(use->timing->durations))->amount.value
               : 0;
}

/* Without RESRSV_LIMIT, what the queue reserves of LSF's own indices is also the most a job may. */
static void check_ceiling(ScPass *pass, const ScUse *use, ScList queue_uses)
{
    const ScBuiltin *builtin = sc_builtin_find(use->name.text);
    const ScUse *largest = NULL;
    SC_EACH (const ScUse, other, queue_uses) {
        if (strcmp(other->name.text, use->name.text) == 0 &&
            (!largest || amount_of(pass, other) > amount_of(pass, largest)))
            largest = other;
    }
    if (!largest)
        return;
    if (builtin && builtin->kind == SC_BUILTIN_LOAD &&
        amount_of(pass, use) > amount_of(pass, largest))
        refuse_reservation(pass, use, amount_of(pass, largest), "RES_REQ",
                           pass->queue->resreq_place)
            ->certain = use->method == largest->method;
    else if (duration_of(largest) > 0 && duration_of(use) > duration_of(largest))
        refuse(pass, "reservation-limit", "RES_REQ", pass->queue->resreq_place,
               sc_printf(pass->arena, "this job reserves %s for longer than queue %s does",
                         use->name.text, pass->queue->name))
            ->certain = FALSE;
}

static void check_reservations(ScPass *pass, const ScResreq *own, const ScResreq *queue_resreq)
{
    ScList uses = uses_of(pass, own);
    ScList queue_uses =
        queue_resreq && sc_resreq_simple(queue_resreq) ? uses_of(pass, queue_resreq) : (ScList){0};
    guint before = pass->result->reasons.length;
    SC_EACH (const ScUse, use, uses) {
        ScInterval allowed;
        if (is_outside_range(pass, use, &allowed))
            refuse_reservation(pass, use,
                               amount_of(pass, use) < allowed.min ? allowed.min : allowed.max,
                               "RESRSV_LIMIT", pass->queue->reservation_place)
                ->lsf_text =
                "Error in rusage section: The merged job-level and application-level rusage value "
                "is "
                "outside the range set by RESRSV_LIMIT defined in lsb.queues. Job not submitted.";
        else if (!reservation_range(pass, use->name.text, &allowed))
            check_ceiling(pass, use, queue_uses);
    }
    /* It is not documented whether one choice that is out of range spoils the others. */
    const ScSimple *simple = sc_resreq_simple(own);
    for (guint i = before;
         i < pass->result->reasons.length && (!simple || simple->rusage.length > 1); i++)
        ((ScReason *)pass->result->reasons.items[i])->certain = FALSE;
}

/* LSF ignores a queue's RES_REQ that its own RESRSV_LIMIT rules out. */
static ScLevelResreq queue_level(ScPass *pass)
{
    ScLevelResreq level = level_of(pass, pass->queue);
    ScList uses = level.resreq && pass->queue->reservation_ranges.length
                      ? uses_of(pass, level.resreq)
                      : (ScList){0};
    SC_EACH (const ScUse, use, uses) {
        ScInterval allowed;
        if (is_outside_range(pass, use, &allowed))
            return (ScLevelResreq){0};
    }
    return level;
}

static const ScResreq *with_automatic_core(ScPass *pass, const ScResreq *resreq)
{
    const ScSimple *written = sc_resreq_simple(resreq);
    const ScSetting *setting =
        sc_settings_get(&pass->site->settings, "LSF_CGROUP_CORE_AUTO_CREATE");
    if (!setting || !written || written->affinity ||
        !sc_settings_is_on(&pass->site->settings, "LSF_CGROUP_CORE_AUTO_CREATE"))
        return resreq;
    ScSimple *simple = SC_COPY(pass->arena, ScSimple, written);
    simple->affinity = SC_NEW(pass->arena, ScAffinity);
    *simple->affinity = (ScAffinity){.unit = SC_CORE, .number = 1, .repeat = 1};
    ScAddition addition = {"affinity[core(1)]", "LSF_CGROUP_CORE_AUTO_CREATE", setting->place};
    sc_list_add(pass->arena, &pass->result->additions, SC_COPY(pass->arena, ScAddition, &addition));
    return sc_resreq_of_simple(pass->arena, simple);
}

void sc_merge_requirements(ScPass *pass)
{
    const ScResreq *job = pass->request->resreq;
    if (pass->context->merged) {
        pass->result->effective = job;
        return;
    }
    ScLevelResreq application = level_of(pass, pass->application);
    ScLevelResreq queue = queue_level(pass);
    const ScResreq *merged =
        sc_resreq_merge_levels(pass->arena, job, application, queue, &pass->result->additions);
    if (!merged) {
        refuse(pass, "queue-choices", "RES_REQ", queue.place,
               sc_printf(pass->arena,
                         "a -R with braces cannot be merged with the rusage choices of %s",
                         queue.owner));
        return;
    }
    pass->result->effective = with_automatic_core(pass, merged);
    ScList ignored = {0};
    if (!pass->context->submitted && pass->queue &&
        (pass->queue->reservation_ranges.length || queue.resreq))
        check_reservations(
            pass,
            sc_resreq_merge_levels(pass->arena, job, application, (ScLevelResreq){0}, &ignored),
            queue.resreq);
}

static const char *user_name(const ScPass *pass)
{
    return pass->context->user.name ? pass->context->user.name : "this user";
}

static void check_access(ScPass *pass, ScList allowed, const char *keyword, const char *place)
{
    const ScProfile *queue = pass->queue;
    ScTruth admitted = allowed.length ? sc_rule_user_in(pass, allowed, SC_NO) : SC_YES;
    if (admitted == SC_YES ||
        sc_member_of_list(&pass->members[0], queue->administrators) != SC_NO ||
        sc_member_of_list(&pass->members[0], pass->site->administrators) != SC_NO)
        return;
    const char *names = sc_text_quote(pass->arena, sc_list_join(pass->arena, allowed, " "));
    if (admitted == SC_MAYBE)
        sc_pass_skip(
            pass,
            sc_printf(pass->arena,
                      "whether %s is among %s, who may use queue %s (\"bugroup -w\" shows groups)",
                      user_name(pass), names, queue->name));
    else
        refuse(pass, "queue-users", keyword, place,
               sc_printf(pass->arena, "%s may not use queue %s, which is for %s", user_name(pass),
                         queue->name, names))
            ->kinds |= SC_USER_KINDS | SC_KIND(SC_REC_CLUSTER_ADMINS);
}

static void check_group(ScPass *pass)
{
    const char *group = sc_request_value(pass->request, "-G");
    if (!group || !g_hash_table_contains(pass->site->user_groups, group))
        return;
    ScList names = {0};
    sc_list_add(pass->arena, &names, group);
    if (sc_rule_user_in(pass, names, SC_NO) == SC_NO)
        refuse(
            pass, "user-group", NULL, NULL,
            sc_printf(pass->arena, "%s is not in group %s, which -G names", user_name(pass), group))
            ->kinds = SC_USER_KINDS;
}

static guint unit_type_rank(const ScSite *site, const char *type)
{
    for (guint i = 0; type && i < site->unit_types.length; i++) {
        if (strcmp(site->unit_types.items[i], type) == 0)
            return i;
    }
    return site->default_unit_type;
}

static void refuse_exclusive(ScPass *pass, const char *what, gboolean certain)
{
    refuse(pass, "queue-exclusive", "EXCLUSIVE", pass->queue->place,
           sc_printf(pass->arena, "queue %s does not allow %s", pass->queue->name, what))
        ->certain = certain;
}

static void check_exclusive(ScPass *pass)
{
    const ScProfile *queue = pass->queue;
    gboolean all_jobs = FALSE;
    const ScCu *units = NULL;
    ScList simples = sc_resreq_simples(pass->arena, pass->request->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        all_jobs |= simple->affinity && (simple->affinity->scopes & SC_ALL_JOBS);
        units = simple->cu && simple->cu->exclusive ? simple->cu : units;
    }
    if (queue->exclusive == SC_NO && pass->request->exclusive)
        refuse_exclusive(pass, "exclusive jobs (-x)", TRUE);
    if (queue->exclusive == SC_NO && all_jobs)
        refuse_exclusive(pass, "exclusive jobs, as alljobs in affinity makes this one", FALSE);
    if (units && queue->exclusive != SC_MAYBE &&
        (!queue->exclusive_units || unit_type_rank(pass->site, units->type.text) >
                                        unit_type_rank(pass->site, queue->exclusive_units)))
        refuse_exclusive(pass, "exclusive use of such compute units", queue->exclusive == SC_NO);
}

static void check_maxima(ScPass *pass, const ScProfile *level)
{
    ScArena *arena = pass->arena;
    const ScRequest *request = pass->request;
    /* Only a queue's maxima are documented as refusing a job. */
    gboolean documented = level == pass->queue;
    if (level->run_place && request->run_minutes > level->run_minutes) {
        ScReason *reason =
            refuse(pass, "run-limit", "RUNLIMIT", level->run_place,
                   sc_printf(arena, "-W asks for %s, but %s %s allows at most %s",
                             sc_minutes_text(arena, request->run_minutes), level->kind, level->name,
                             sc_minutes_text(arena, level->run_minutes)));
        reason->unit = "minutes";
        reason->need = (double)request->run_minutes;
        reason->have = (double)level->run_minutes;
        reason->certain = documented && !level->run_scaled && !request->run_scaled;
        reason->lsf_text =
            documented ? "RUNLIMIT: Cannot exceed queue's hard limit(s). Job not submitted." : NULL;
    }
    if (!level->memory_place || !request->memory_limit)
        return;
    double asked = sc_rule_memory_mb(pass, request->memory_limit->amount, SC_IN_MEMORY_LIMIT);
    double most = sc_rule_memory_mb(pass, level->memory_limit, SC_IN_MEMORY_LIMIT);
    if (asked > most) {
        ScReason *reason = refuse(pass, "memory-limit", "MEMLIMIT", level->memory_place,
                                  sc_printf(arena, "-M asks for %s, but %s %s allows at most %s",
                                            sc_memory_text(arena, asked), level->kind, level->name,
                                            sc_memory_text(arena, most)));
        reason->need = asked;
        reason->have = most;
        reason->in_mb = TRUE;
        reason->certain = documented;
    }
}

static void check_chosen_hosts(ScPass *pass)
{
    const ScHostSet *chosen = pass->chosen_hosts;
    const ScHostSet *own = pass->queue->hosts;
    if (!chosen || !own || (!pass->site->hosts_listed && chosen->unlisted && own->unlisted))
        return;
    for (guint host = 0; host < pass->site->host_count; host++) {
        if (sc_host_set_has(chosen, host) && sc_host_set_has(own, host))
            return;
    }
    ScReason *reason = refuse(
        pass, "queue-hosts", "HOSTS", pass->queue->hosts_place,
        sc_printf(pass->arena, "none of the hosts asked for is in queue %s", pass->queue->name));
    reason->kinds |= SC_HOST_KINDS;
    reason->needs_host_list = TRUE;
}

static void check_array(ScPass *pass)
{
    const gint64 default_size = 1000;
    const ScSettings *settings = &pass->site->settings;
    const ScArray *array = &pass->request->array;
    const char *value = array->elements ? sc_settings_value(settings, "MAX_JOB_ARRAY_SIZE") : NULL;
    gint64 most = default_size;
    gboolean known = value ? sc_count_parse(value, &most) : settings->seen[SC_LSB_PARAMS];
    if (array->top_index <= most)
        return;
    ScDiag *diag =
        sc_diag(&pass->result->diags, known ? SC_FAULT : SC_WARNING, "array-too-large", array->spot,
                "the array goes up to index " SC_COUNT ", but MAX_JOB_ARRAY_SIZE is " SC_COUNT "%s",
                array->top_index, most, known ? "" : " unless your cluster raises it");
    diag->lsf_text = "Job array index too large. Job not submitted.";
    diag->kinds = SC_KIND(SC_REC_PARAMETERS);
}

void sc_admit(ScPass *pass)
{
    const ScProfile *queue = pass->queue;
    check_array(pass);
    check_group(pass);
    if (pass->application)
        check_maxima(pass, pass->application);
    if (!queue)
        return;
    check_access(pass, queue->users, "USERS", queue->users_place);
    check_access(pass, queue->shareholders, "FAIRSHARE", queue->shares_place);
    if (pass->request->resreq)
        check_exclusive(pass);
    check_maxima(pass, queue);
    check_chosen_hosts(pass);
    /* An administrator may have opened it again since the output was saved. */
    if (queue->closed)
        refuse(pass, "queue-closed", "STATUS", queue->status_place,
               sc_printf(pass->arena, "queue %s is closed to new jobs", queue->name))
            ->certain = FALSE;
}
