#include "eval/submit/submit.h"

#include "eval/settings.h"
#include "eval/submit/gpus.h"
#include "eval/submit/refuse.h"

#include <string.h>

static ScLevelResreq level_of(ScEvaluation *eval, const ScQueueConfig *config)
{
    if (!config || !config->resreq)
        return (ScLevelResreq){0};
    return (ScLevelResreq){
        config->resreq,
        SC_WORDS(eval, sc_say_kind_and_name, .kind = config->kind, .name = config->name),
        config->resreq_location};
}

/* Every ScUse that has an amount. `resreq` may be NULL. */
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
    const ScQuantity *first = sc_list_first(use->amounts);
    return sc_resource_amount(eval, use->name.text, first->amount, SC_IN_RESREQ);
}

static double duration_of(const ScUse *use)
{
    if (!use->timing || use->timing->durations.length != 1)
        return 0;
    return ((const ScQuantity *)sc_list_first(use->timing->durations))->amount.value;
}

/* The amount nearest to that of `use` which RESRSV_LIMIT allows. FALSE if it does not cover the
 * resource. */
static gboolean nearest_allowed(ScEvaluation *eval, const ScUse *use, double *allowed)
{
    const char *resource = use->name.text;
    SC_EACH (const ScReservationRange, range, eval->queue->reservation_ranges) {
        if (strcmp(sc_builtin_canonical(range->resource), resource) != 0)
            continue;
        double least = sc_resource_amount(eval, resource, range->min, SC_IN_RESREQ);
        double most = sc_resource_amount(eval, resource, range->max, SC_IN_RESREQ);
        double amount = amount_of(eval, use);
        *allowed = amount < least ? least : MIN(amount, most);
        return TRUE;
    }
    return FALSE;
}

static ScReason *refuse_amount(ScEvaluation *eval, const ScUse *use, double bound,
                               const char *keyword, const char *location)
{
    double amount = amount_of(eval, use);
    return sc_refuse_job(
        eval, SC_CODE_RESERVATION_LIMIT, keyword, location,
        SC_SAY(eval->arena, amount < bound ? sc_say_reserves_too_little : sc_say_reserves_too_much,
               .queue = eval->queue->name,
               .figures = sc_figures_of(use->name.text, amount, bound)));
}

/* Without RESRSV_LIMIT, a job may reserve no more of a built-in resource than its queue does.
 * Returns the reason if it does, otherwise NULL. */
static ScReason *check_ceiling(ScEvaluation *eval, const ScUse *use, ScList queue_uses)
{
    const ScQueueConfig *queue = eval->queue;
    const ScBuiltin *builtin = sc_builtin_find(use->name.text);
    const ScUse *largest = NULL;
    SC_EACH (const ScUse, other, queue_uses) {
        if (strcmp(other->name.text, use->name.text) == 0 &&
            (!largest || amount_of(eval, other) > amount_of(eval, largest)))
            largest = other;
    }
    ScReason *reason = NULL;
    if (largest && builtin && builtin->kind == SC_BUILTIN_LOAD &&
        amount_of(eval, use) > amount_of(eval, largest)) {
        reason =
            refuse_amount(eval, use, amount_of(eval, largest), "RES_REQ", queue->resreq_location);
        if (use->method != largest->method)
            sc_reason_uses(reason, SC_RULE_RESERVATION_CEILING);
    } else if (largest && duration_of(largest) > 0 && duration_of(use) > duration_of(largest)) {
        reason = sc_refuse_job(eval, SC_CODE_RESERVATION_LIMIT, "RES_REQ", queue->resreq_location,
                               SC_SAY(eval->arena, sc_say_reserves_too_long, .name = use->name.text,
                                      .queue = queue->name));
        sc_reason_uses(reason, SC_RULE_RESERVATION_CEILING);
    }
    return reason;
}

/* Returns the reason if RESRSV_LIMIT, whose nearest amount is `allowed`, refuses `use`. */
static ScReason *check_range(ScEvaluation *eval, const ScUse *use, double allowed)
{
    if (allowed == amount_of(eval, use))
        return NULL;
    ScReason *reason =
        refuse_amount(eval, use, allowed, "RESRSV_LIMIT", eval->queue->reservation_location);
    reason->lsf_text = sc_say_lsf_reservation_range;
    return reason;
}

/* The GPUs of -gpu and of an application's GPU_REQ. LSF refuses no job for the queue's own. */
static void check_gpu_range(ScEvaluation *eval)
{
    const ScGpuString *of_queue = eval->queue->gpus;
    if (!eval->gpus ||
        (of_queue && eval->gpus->values[SC_GPU_NUM].location.source == of_queue->source))
        return;
    const ScUse *use = sc_gpu_string_use(eval->arena, eval->gpus);
    double allowed = 0;
    if (nearest_allowed(eval, use, &allowed) && allowed != amount_of(eval, use) &&
        !sc_reading(eval, SC_RULE_GPU_RESERVATION_RANGE))
        check_range(eval, use, allowed);
}

/* `own` is the requirement of the job and its application, without the queue's. */
static void check_reservations(ScEvaluation *eval, const ScResreq *own, const ScResreq *of_queue)
{
    const ScSimple *simple = sc_resreq_simple(own);
    ScList uses = uses_of(eval, own);
    ScList queue_uses = uses_of(eval, of_queue && sc_resreq_simple(of_queue) ? of_queue : NULL);
    SC_EACH (const ScUse, use, uses) {
        double allowed = 0;
        ScReason *reason = nearest_allowed(eval, use, &allowed)
                               ? check_range(eval, use, allowed)
                               : check_ceiling(eval, use, queue_uses);
        if (reason && (!simple || simple->rusage.length > 1))
            sc_reason_uses(reason, SC_RULE_RESERVATION_CHOICES);
    }
    check_gpu_range(eval);
}

/* LSF ignores a queue's RES_REQ if the queue's own RESRSV_LIMIT does not allow it. */
static ScLevelResreq queue_level(ScEvaluation *eval)
{
    ScLevelResreq level = level_of(eval, eval->queue);
    ScList uses = uses_of(eval, level.resreq);
    SC_EACH (const ScUse, use, uses) {
        double allowed = 0;
        if (nearest_allowed(eval, use, &allowed) && allowed != amount_of(eval, use))
            return (ScLevelResreq){0};
    }
    return level;
}

/* With this setting, LSF adds affinity[core(1)] to a job that has no affinity. */
static const ScResreq *with_automatic_core(ScEvaluation *eval, const ScResreq *resreq)
{
    static const char name[] = "LSF_CGROUP_CORE_AUTO_CREATE";
    const ScSettings *settings = &eval->state->settings;
    const ScSimple *written = sc_resreq_simple(resreq);
    if (!written || written->affinity || !sc_settings_is_on(settings, name))
        return resreq;
    ScSimple *simple = SC_COPY(eval->arena, ScSimple, written);
    simple->affinity = SC_NEW(eval->arena, ScAffinity);
    *simple->affinity = (ScAffinity){.unit = SC_CORE, .number = 1, .repeat = 1};
    SC_ADD(eval->arena, &eval->result->additions, ScAddition, "affinity[core(1)]", name,
           sc_settings_get(settings, name)->location);
    return sc_resreq_of_simple(eval->arena, simple);
}

/* Whether it has terms, alternatives or rusage choices. `resreq` may be NULL. */
static gboolean is_complex(const ScResreq *resreq)
{
    return resreq && (!sc_resreq_simple(resreq) || sc_resreq_simple(resreq)->rusage.length > 1);
}

void sc_merge_requirements(ScEvaluation *eval)
{
    const ScResreq *job = eval->request->resreq;
    if (eval->context->merged) {
        const ScResreq *whole =
            sc_resreq_merge_levels(eval->arena, job, (ScLevelResreq){0},
                                   (ScLevelResreq){eval->context->added, NULL, NULL}, &(ScList){0});
        eval->result->effective = sc_merge_gpus(eval, whole ? whole : job);
        return;
    }
    ScLevelResreq application = level_of(eval, eval->application);
    ScLevelResreq queue = queue_level(eval);
    if (queue.resreq && (is_complex(job) || is_complex(application.resreq)) &&
        sc_reading(eval, SC_RULE_MERGE_COMPLEX))
        queue = (ScLevelResreq){0};
    const ScResreq *merged =
        sc_resreq_merge_levels(eval->arena, job, application, queue, &eval->result->additions);
    if (!merged) {
        sc_refuse_job(
            eval, SC_CODE_QUEUE_CHOICES, "RES_REQ", queue.location,
            SC_SAY(eval->arena, sc_say_choices_with_braces, .queue = eval->result->queue));
        return;
    }
    eval->result->effective = sc_merge_gpus(eval, with_automatic_core(eval, merged));
    if (!eval->context->submitted && eval->queue &&
        (eval->queue->reservation_ranges.length || queue.resreq))
        check_reservations(
            eval,
            sc_resreq_merge_levels(eval->arena, job, application, (ScLevelResreq){0}, &(ScList){0}),
            queue.resreq);
}
