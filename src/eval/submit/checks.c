#include "eval/submit/submit.h"

#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/submit/chosen_hosts.h"
#include "eval/submit/refuse.h"
#include "eval/submit/run_limit.h"
#include "eval/submit/shown_limits.h"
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

/* The option that makes the job interactive, such as "-Is"; or NULL. */
static const char *interactive_option(const ScEvaluation *eval)
{
    SC_EACH (const ScOption, option, eval->request->options) {
        if (g_str_has_prefix(option->spec->name, "-I"))
            return option->spec->name;
    }
    return eval->input.was_interactive ? "-I" : NULL;
}

static void check_interactive(ScEvaluation *eval, const ScQueueConfig *queue)
{
    const char *option = interactive_option(eval);
    if (queue->interactive != (option ? SC_TAKES_ONLY_BATCH : SC_TAKES_ONLY_INTERACTIVE))
        return;
    ScReason *reason = sc_refuse_job(
        eval, SC_CODE_QUEUE_INTERACTIVE, "INTERACTIVE", queue->interactive_location,
        SC_SAY(eval->arena, option ? sc_say_no_interactive_jobs : sc_say_only_interactive_jobs,
               .queue = queue->name, .text = option));
    reason->lsf_text = option ? sc_say_lsf_no_interactive_jobs : sc_say_lsf_only_interactive_jobs;
    if (!option && sc_request_find(eval->request, "-XF"))
        sc_reason_uses(reason, SC_RULE_X11_IS_BATCH);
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

static void check_memory_limit(ScEvaluation *eval, const ScQueueConfig *config)
{
    const ScQuantity *asked = eval->request->memory_limit;
    if (!config->memory_location || !asked || sc_limit_is_accepted(eval, "-M"))
        return;
    ScFigures mb = {SC_MEGABYTES, .need = sc_memory_limit_mb(eval, asked->amount),
                    .have = sc_memory_limit_mb(eval, config->memory_limit)};
    if (mb.need <= mb.have)
        return;
    ScReason *reason =
        sc_refuse_job(eval, SC_CODE_MEMORY_LIMIT, "MEMLIMIT", config->memory_location,
                      SC_SAY(eval->arena, sc_say_above_maximum, .text = "-M", .kind = config->kind,
                             .name = config->name, .figures = mb));
    if (config != eval->queue)
        sc_reason_uses(reason, SC_RULE_APPLICATION_MAXIMUM);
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
    {OF_APPLICATION, sc_check_run_limit},
    {OF_APPLICATION, check_memory_limit},
    {OF_QUEUE, sc_check_users},
    {OF_QUEUE, check_interactive},
    {OF_QUEUE, check_exclusive},
    {OF_QUEUE, sc_check_run_limit},
    {OF_QUEUE, check_memory_limit},
    {OF_QUEUE, sc_check_chosen_hosts},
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
