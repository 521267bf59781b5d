#include "eval/submit/checks.h"

#include "base/text.h"
#include "eval/settings.h"
#include "resreq/names.h"

#include <string.h>

static ScReason *refuse(ScEvaluation *eval, ScCode code, const char *limit, const char *location,
                        const char *message)
{
    ScReason *reason = sc_reason_new(eval->arena, SC_REJECTED, code, "%s", message);
    reason->limit = limit;
    reason->source = location;
    reason->kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION);
    sc_list_add(eval->arena, &eval->result->reasons, reason);
    return reason;
}

static ScLevelResreq level_of(ScEvaluation *eval, const ScQueueConfig *profile)
{
    if (!profile || !profile->resreq)
        return (ScLevelResreq){0};
    return (ScLevelResreq){profile->resreq,
                           sc_printf(eval->arena, "%s %s", profile->kind, profile->name),
                           profile->resreq_location};
}

static ScList uses_of(ScEvaluation *eval, const ScResreq *resreq)
{
    ScList uses = {0};
    ScList simples = resreq ? sc_resreq_simples(eval->arena, resreq) : (ScList){0};
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            SC_EACH (const ScUse, use, choice->uses) {
                if (use->amounts.length)
                    sc_list_add(eval->arena, &uses, use);
            }
        }
    }
    return uses;
}

static double amount_of(ScEvaluation *eval, const ScUse *use)
{
    return sc_rule_amount(eval, use->name.text,
                          ((const ScQuantity *)sc_list_first(use->amounts))->amount);
}

/* FALSE if RESRSV_LIMIT does not cover the resource. */
static gboolean reservation_range(ScEvaluation *eval, const char *resource, ScInterval *allowed)
{
    SC_EACH (const ScReservationRange, range, eval->queue->reservation_ranges) {
        if (strcmp(sc_builtin_canonical(range->resource), resource) == 0) {
            *allowed = (ScInterval){sc_rule_amount(eval, resource, range->min),
                                    sc_rule_amount(eval, resource, range->max)};
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_outside_range(ScEvaluation *eval, const ScUse *use, ScInterval *allowed)
{
    return reservation_range(eval, use->name.text, allowed) &&
           (amount_of(eval, use) < allowed->min || amount_of(eval, use) > allowed->max);
}

static ScReason *refuse_reservation(ScEvaluation *eval, const ScUse *use, double bound,
                                    const char *limit, const char *location)
{
    double amount = amount_of(eval, use);
    gboolean in_mb = sc_builtin_measure(use->name.text) != SC_MEASURE_PLAIN;
    const char *(*text)(ScArena *, double) = in_mb ? sc_memory_text : sc_number_text;
    ScReason *reason =
        refuse(eval, SC_CODE_RESERVATION_LIMIT, limit, location,
               sc_printf(eval->arena, "this job reserves %s of %s, but queue %s takes at %s %s",
                         text(eval->arena, amount), use->name.text, eval->queue->name,
                         amount < bound ? "least" : "most", text(eval->arena, bound)));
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
static void check_ceiling(ScEvaluation *eval, const ScUse *use, ScList queue_uses)
{
    const ScBuiltin *builtin = sc_builtin_find(use->name.text);
    const ScUse *largest = NULL;
    SC_EACH (const ScUse, other, queue_uses) {
        if (strcmp(other->name.text, use->name.text) == 0 &&
            (!largest || amount_of(eval, other) > amount_of(eval, largest)))
            largest = other;
    }
    if (!largest)
        return;
    if (builtin && builtin->kind == SC_BUILTIN_LOAD &&
        amount_of(eval, use) > amount_of(eval, largest))
        refuse_reservation(eval, use, amount_of(eval, largest), "RES_REQ",
                           eval->queue->resreq_location)
            ->certain = use->method == largest->method;
    else if (duration_of(largest) > 0 && duration_of(use) > duration_of(largest))
        refuse(eval, SC_CODE_RESERVATION_LIMIT, "RES_REQ", eval->queue->resreq_location,
               sc_printf(eval->arena, "this job reserves %s for longer than queue %s does",
                         use->name.text, eval->queue->name))
            ->certain = FALSE;
}

static void check_reservations(ScEvaluation *eval, const ScResreq *own,
                               const ScResreq *queue_resreq)
{
    ScList uses = uses_of(eval, own);
    ScList queue_uses =
        queue_resreq && sc_resreq_simple(queue_resreq) ? uses_of(eval, queue_resreq) : (ScList){0};
    guint before = eval->result->reasons.length;
    SC_EACH (const ScUse, use, uses) {
        ScInterval allowed;
        if (is_outside_range(eval, use, &allowed))
            refuse_reservation(eval, use,
                               amount_of(eval, use) < allowed.min ? allowed.min : allowed.max,
                               "RESRSV_LIMIT", eval->queue->reservation_location)
                ->lsf_text =
                "Error in rusage section: The merged job-level and application-level rusage value "
                "is "
                "outside the range set by RESRSV_LIMIT defined in lsb.queues. Job not submitted.";
        else if (!reservation_range(eval, use->name.text, &allowed))
            check_ceiling(eval, use, queue_uses);
    }
    /* It is not documented whether one choice that is out of range spoils the others. */
    const ScSimple *simple = sc_resreq_simple(own);
    for (guint i = before;
         i < eval->result->reasons.length && (!simple || simple->rusage.length > 1); i++)
        ((ScReason *)eval->result->reasons.items[i])->certain = FALSE;
}

/* LSF ignores a queue's RES_REQ that its own RESRSV_LIMIT rules out. */
static ScLevelResreq queue_level(ScEvaluation *eval)
{
    ScLevelResreq level = level_of(eval, eval->queue);
    ScList uses = level.resreq && eval->queue->reservation_ranges.length
                      ? uses_of(eval, level.resreq)
                      : (ScList){0};
    SC_EACH (const ScUse, use, uses) {
        ScInterval allowed;
        if (is_outside_range(eval, use, &allowed))
            return (ScLevelResreq){0};
    }
    return level;
}

static const ScResreq *with_automatic_core(ScEvaluation *eval, const ScResreq *resreq)
{
    const ScSimple *written = sc_resreq_simple(resreq);
    const ScSetting *setting =
        sc_settings_get(&eval->state->settings, "LSF_CGROUP_CORE_AUTO_CREATE");
    if (!setting || !written || written->affinity ||
        !sc_settings_is_on(&eval->state->settings, "LSF_CGROUP_CORE_AUTO_CREATE"))
        return resreq;
    ScSimple *simple = SC_COPY(eval->arena, ScSimple, written);
    simple->affinity = SC_NEW(eval->arena, ScAffinity);
    *simple->affinity = (ScAffinity){.unit = SC_CORE, .number = 1, .repeat = 1};
    ScAddition addition = {"affinity[core(1)]", "LSF_CGROUP_CORE_AUTO_CREATE", setting->location};
    sc_list_add(eval->arena, &eval->result->additions, SC_COPY(eval->arena, ScAddition, &addition));
    return sc_resreq_of_simple(eval->arena, simple);
}

void sc_merge_requirements(ScEvaluation *eval)
{
    const ScResreq *job = eval->request->resreq;
    if (eval->context->merged) {
        eval->result->effective = job;
        return;
    }
    ScLevelResreq application = level_of(eval, eval->application);
    ScLevelResreq queue = queue_level(eval);
    const ScResreq *merged =
        sc_resreq_merge_levels(eval->arena, job, application, queue, &eval->result->additions);
    if (!merged) {
        refuse(eval, SC_CODE_QUEUE_CHOICES, "RES_REQ", queue.location,
               sc_printf(eval->arena,
                         "a -R with braces cannot be merged with the rusage choices of %s",
                         queue.owner));
        return;
    }
    eval->result->effective = with_automatic_core(eval, merged);
    ScList ignored = {0};
    if (!eval->context->submitted && eval->queue &&
        (eval->queue->reservation_ranges.length || queue.resreq))
        check_reservations(
            eval,
            sc_resreq_merge_levels(eval->arena, job, application, (ScLevelResreq){0}, &ignored),
            queue.resreq);
}

static const char *user_name(const ScEvaluation *eval)
{
    return eval->context->user.name ? eval->context->user.name : "this user";
}

static void check_access(ScEvaluation *eval, ScList allowed, const char *keyword,
                         const char *location)
{
    const ScQueueConfig *queue = eval->queue;
    ScTruth admitted = allowed.length ? sc_rule_user_in(eval, allowed, SC_NO) : SC_YES;
    if (admitted == SC_YES ||
        sc_member_of_list(&eval->members[0], queue->administrators) != SC_NO ||
        sc_member_of_list(&eval->members[0], eval->state->administrators) != SC_NO)
        return;
    const char *names = sc_text_quote(eval->arena, sc_list_join(eval->arena, allowed, " "));
    if (admitted == SC_MAYBE)
        sc_pass_skip(
            eval,
            sc_printf(eval->arena,
                      "whether %s is among %s, who may use queue %s (\"bugroup -w\" shows groups)",
                      user_name(eval), names, queue->name));
    else
        refuse(eval, SC_CODE_QUEUE_USERS, keyword, location,
               sc_printf(eval->arena, "%s may not use queue %s, which is for %s", user_name(eval),
                         queue->name, names))
            ->kinds |= SC_USER_KINDS | SC_KIND(SC_REC_CLUSTER_ADMINS);
}

static void check_group(ScEvaluation *eval)
{
    const char *group = sc_request_value(eval->request, "-G");
    if (!group || !g_hash_table_contains(eval->state->user_groups, group))
        return;
    ScList names = {0};
    sc_list_add(eval->arena, &names, group);
    if (sc_rule_user_in(eval, names, SC_NO) == SC_NO)
        refuse(
            eval, SC_CODE_USER_GROUP, NULL, NULL,
            sc_printf(eval->arena, "%s is not in group %s, which -G names", user_name(eval), group))
            ->kinds = SC_USER_KINDS;
}

static guint unit_type_rank(const ScClusterState *state, const char *type)
{
    for (guint i = 0; type && i < state->compute_unit_types.length; i++) {
        if (strcmp(state->compute_unit_types.items[i], type) == 0)
            return i;
    }
    return state->default_compute_unit_type;
}

static void refuse_exclusive(ScEvaluation *eval, const char *what, gboolean certain)
{
    refuse(eval, SC_CODE_QUEUE_EXCLUSIVE, "EXCLUSIVE", eval->queue->location,
           sc_printf(eval->arena, "queue %s does not allow %s", eval->queue->name, what))
        ->certain = certain;
}

static void check_exclusive(ScEvaluation *eval)
{
    const ScQueueConfig *queue = eval->queue;
    gboolean all_jobs = FALSE;
    const ScCu *units = NULL;
    ScList simples = sc_resreq_simples(eval->arena, eval->request->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        all_jobs |= simple->affinity && (simple->affinity->scopes & SC_ALL_JOBS);
        units = simple->cu && simple->cu->exclusive ? simple->cu : units;
    }
    if (queue->exclusive == SC_NO && eval->request->exclusive)
        refuse_exclusive(eval, "exclusive jobs (-x)", TRUE);
    if (queue->exclusive == SC_NO && all_jobs)
        refuse_exclusive(eval, "exclusive jobs, as alljobs in affinity makes this one", FALSE);
    if (units && queue->exclusive != SC_MAYBE &&
        (!queue->exclusive_compute_units ||
         unit_type_rank(eval->state, units->type.text) >
             unit_type_rank(eval->state, queue->exclusive_compute_units)))
        refuse_exclusive(eval, "exclusive use of such compute units", queue->exclusive == SC_NO);
}

static void check_maxima(ScEvaluation *eval, const ScQueueConfig *level)
{
    ScArena *arena = eval->arena;
    const ScRequest *request = eval->request;
    /* Only a queue's maxima are documented as refusing a job. */
    gboolean documented = level == eval->queue;
    if (level->run_location && request->run_minutes > level->run_minutes) {
        ScReason *reason =
            refuse(eval, SC_CODE_RUN_LIMIT, "RUNLIMIT", level->run_location,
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
    if (!level->memory_location || !request->memory_limit)
        return;
    double asked = sc_rule_memory_mb(eval, request->memory_limit->amount, SC_IN_MEMORY_LIMIT);
    double most = sc_rule_memory_mb(eval, level->memory_limit, SC_IN_MEMORY_LIMIT);
    if (asked > most) {
        ScReason *reason = refuse(eval, SC_CODE_MEMORY_LIMIT, "MEMLIMIT", level->memory_location,
                                  sc_printf(arena, "-M asks for %s, but %s %s allows at most %s",
                                            sc_memory_text(arena, asked), level->kind, level->name,
                                            sc_memory_text(arena, most)));
        reason->need = asked;
        reason->have = most;
        reason->in_mb = TRUE;
        reason->certain = documented;
    }
}

static void check_chosen_hosts(ScEvaluation *eval)
{
    const ScHostSet *chosen = eval->chosen_hosts;
    const ScHostSet *own = eval->queue->hosts;
    if (!chosen || !own || (!eval->state->hosts_listed && chosen->unlisted && own->unlisted))
        return;
    for (guint host = 0; host < eval->state->host_count; host++) {
        if (sc_host_set_has(chosen, host) && sc_host_set_has(own, host))
            return;
    }
    ScReason *reason = refuse(
        eval, SC_CODE_QUEUE_HOSTS, "HOSTS", eval->queue->hosts_location,
        sc_printf(eval->arena, "none of the hosts asked for is in queue %s", eval->queue->name));
    reason->kinds |= SC_HOST_KINDS;
    reason->needs_host_list = TRUE;
}

static void check_array(ScEvaluation *eval)
{
    const gint64 default_size = 1000;
    const ScSettings *settings = &eval->state->settings;
    const ScArray *array = &eval->request->array;
    const char *value = array->elements ? sc_settings_value(settings, "MAX_JOB_ARRAY_SIZE") : NULL;
    gint64 most = default_size;
    gboolean known = value ? sc_count_parse(value, &most) : settings->seen[SC_LSB_PARAMS];
    if (array->top_index <= most)
        return;
    ScDiag *diag =
        sc_diag(&eval->result->diags, known ? SC_ERROR : SC_WARNING, SC_CODE_ARRAY_TOO_LARGE,
                array->location,
                "the array goes up to index " SC_COUNT ", but MAX_JOB_ARRAY_SIZE is " SC_COUNT "%s",
                array->top_index, most, known ? "" : " unless your cluster raises it");
    diag->lsf_text = "Job array index too large. Job not submitted.";
    diag->kinds = SC_KIND(SC_REC_PARAMETERS);
}

void sc_admit(ScEvaluation *eval)
{
    const ScQueueConfig *queue = eval->queue;
    check_array(eval);
    check_group(eval);
    if (eval->application)
        check_maxima(eval, eval->application);
    if (!queue)
        return;
    check_access(eval, queue->users, "USERS", queue->users_location);
    check_access(eval, queue->shareholders, "FAIRSHARE", queue->shares_location);
    if (eval->request->resreq)
        check_exclusive(eval);
    check_maxima(eval, queue);
    check_chosen_hosts(eval);
    /* An administrator may have opened it again since the output was saved. */
    if (queue->closed)
        refuse(eval, SC_CODE_QUEUE_CLOSED, "STATUS", queue->status_location,
               sc_printf(eval->arena, "queue %s is closed to new jobs", queue->name))
            ->certain = FALSE;
}
