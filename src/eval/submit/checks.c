#include "eval/submit/submit.h"

#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/submit/refuse.h"
#include "eval/submit/users.h"

/* `config` is the queue or the application that the check is for; NULL in a check of the job alone.
 */
typedef void Check(ScEvaluation *eval, const ScQueueConfig *config);

static void check_array(ScEvaluation *eval, G_GNUC_UNUSED const ScQueueConfig *config)
{
    const gint64 default_size = 1000;
    const ScSettings *settings = &eval->state->settings;
    const ScArray *array = &eval->request->array;
    const char *value = sc_settings_value(settings, "MAX_JOB_ARRAY_SIZE");
    gint64 most = default_size;
    gboolean known = value ? sc_count_parse(value, &most) : settings->seen[SC_LSB_PARAMS];
    if (array->top_index <= most)
        return;
    ScDiag *diag =
        SC_DIAGNOSE(eval, known ? SC_ERROR : SC_WARNING, SC_CODE_ARRAY_TOO_LARGE, array->location,
                    sc_say_array_too_large,
                    .figures = {.counted = SC_JOBS, (double)array->top_index, (double)most},
                    .part = known ? NULL : SC_SAY(eval->arena, sc_say_unless_raised));
    diag->lsf_text = sc_say_lsf_array_index;
    diag->kinds = SC_KIND(SC_REC_PARAMETERS);
}

static void refuse_exclusive(ScEvaluation *eval, const char *sentence, ScRule rule)
{
    ScReason *reason =
        sc_refuse_job(eval, SC_CODE_QUEUE_EXCLUSIVE, "EXCLUSIVE", eval->queue->location,
                      SC_SAY(eval->arena, sentence, .queue = eval->queue->name));
    sc_reason_uses(reason, rule);
}

static void check_exclusive(ScEvaluation *eval, const ScQueueConfig *queue)
{
    gboolean all_jobs = FALSE;
    const ScCu *cu = NULL;
    if (!eval->request->resreq)
        return;
    ScList simples = sc_resreq_simples(eval->arena, eval->request->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        all_jobs |= simple->affinity && (simple->affinity->scopes & SC_ALL_JOBS);
        cu = simple->cu && simple->cu->exclusive ? simple->cu : cu;
    }
    if (queue->exclusive == SC_NO && eval->request->exclusive)
        refuse_exclusive(eval, sc_say_no_exclusive_jobs, SC_RULE_EXCLUSIVE);
    if (queue->exclusive == SC_NO && all_jobs)
        refuse_exclusive(eval, sc_say_no_alljobs, SC_RULE_EXCLUSIVE_ALLJOBS);
    if (cu && queue->exclusive != SC_MAYBE &&
        (!queue->exclusive_compute_units ||
         sc_state_compute_unit_type(eval->state, cu->type.text) >
             sc_state_compute_unit_type(eval->state, queue->exclusive_compute_units)))
        refuse_exclusive(eval, sc_say_no_exclusive_units,
                         queue->exclusive == SC_NO ? SC_RULE_EXCLUSIVE : SC_RULE_EXCLUSIVE_CU_TYPE);
}

static const ScStatement *above_maximum(ScEvaluation *eval, const ScQueueConfig *config,
                                        const char *option, ScFigures figures)
{
    return SC_SAY(eval->arena, sc_say_above_maximum, .text = option, .kind = config->kind,
                  .name = config->name, .figures = figures);
}

static void check_run_limit(ScEvaluation *eval, const ScQueueConfig *config)
{
    ScFigures minutes = {SC_MINUTES, .need = (double)eval->request->run_minutes,
                         .have = (double)config->run_minutes};
    if (!config->run_location || minutes.need <= minutes.have)
        return;
    ScReason *reason = sc_refuse_job(eval, SC_CODE_RUN_LIMIT, "RUNLIMIT", config->run_location,
                                     above_maximum(eval, config, "-W", minutes));
    reason->lsf_text = config == eval->queue ? sc_say_lsf_run_limit : NULL;
    if (config != eval->queue)
        sc_reason_uses(reason, SC_RULE_APPLICATION_MAXIMUM);
    if (config->run_scaled || eval->request->run_scaled)
        sc_reason_uses(reason, SC_RULE_RUN_LIMIT_SCALING);
}

static void check_memory_limit(ScEvaluation *eval, const ScQueueConfig *config)
{
    const ScQuantity *asked = eval->request->memory_limit;
    if (!config->memory_location || !asked)
        return;
    ScFigures mb = {SC_MEGABYTES, .need = sc_memory_limit_mb(eval, asked->amount),
                    .have = sc_memory_limit_mb(eval, config->memory_limit)};
    if (mb.need <= mb.have)
        return;
    ScReason *reason =
        sc_refuse_job(eval, SC_CODE_MEMORY_LIMIT, "MEMLIMIT", config->memory_location,
                      above_maximum(eval, config, "-M", mb));
    if (config != eval->queue)
        sc_reason_uses(reason, SC_RULE_APPLICATION_MAXIMUM);
}

/* It is enough that one of the hosts of -m is in the queue. */
static void check_chosen_hosts(ScEvaluation *eval, const ScQueueConfig *queue)
{
    const ScHostSet *chosen = eval->chosen_hosts;
    if (!chosen || !queue->hosts ||
        (!eval->state->hosts_listed && chosen->unlisted && queue->hosts->unlisted))
        return;
    for (guint host = 0; host < eval->state->host_count; host++) {
        if (sc_host_set_has(chosen, host) && sc_host_set_has(queue->hosts, host))
            return;
    }
    ScReason *reason =
        sc_refuse_job(eval, SC_CODE_QUEUE_HOSTS, "HOSTS", queue->hosts_location,
                      SC_SAY(eval->arena, sc_say_hosts_not_in_queue, .queue = queue->name));
    reason->grounds.kinds |= SC_HOST_KINDS;
    reason->grounds.needs_host_list = TRUE;
}

/* An administrator may have opened the queue again since the output was saved. */
static void check_open(ScEvaluation *eval, const ScQueueConfig *queue)
{
    if (queue->closed)
        sc_doubt(eval,
                 sc_refuse_job(eval, SC_CODE_QUEUE_CLOSED, "STATUS", queue->status_location,
                               SC_SAY(eval->arena, sc_say_queue_closed, .queue = queue->name)),
                 sc_say_doubt_may_have_changed);
}

typedef enum { OF_JOB, OF_APPLICATION, OF_QUEUE } Subject;

/* In the order in which their reasons are shown. A check of a queue or an application is left out
 * when that is not known. */
static const struct {
    Subject subject;
    Check *check;
} checks[] = {
    {OF_JOB, check_array},
    {OF_JOB, sc_check_user_group},
    {OF_JOB, sc_check_pending_limits},
    {OF_APPLICATION, check_run_limit},
    {OF_APPLICATION, check_memory_limit},
    {OF_QUEUE, sc_check_users},
    {OF_QUEUE, check_exclusive},
    {OF_QUEUE, check_run_limit},
    {OF_QUEUE, check_memory_limit},
    {OF_QUEUE, check_chosen_hosts},
    {OF_QUEUE, check_open},
};

void sc_check_submission(ScEvaluation *eval)
{
    const ScQueueConfig *const configs[] = {
        [OF_APPLICATION] = eval->application, [OF_QUEUE] = eval->queue};
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
        if (checks[i].subject == OF_JOB || configs[checks[i].subject])
            checks[i].check(eval, configs[checks[i].subject]);
    }
}
