/* Evaluates the submitted job, and decides whether to block it, warn of it or only log it. */
#include "esub/policy.h"

#include "base/file.h"
#include "esub/log.h"
#include "esub/message.h"

#include "esub/chain.h"
#include "esub/changes.h"
#include "esub/settings.h"
#include "eval/advice/advice.h"
#include "eval/evaluate.h"
#include "load/context.h"
#include "result/certain.h"

#include <unistd.h>

/* What the hook knows. The arena owns the cluster, the requests and the results, and is never
 * freed, because the process ends as soon as it has answered. */
typedef struct {
    ScArena *arena;
    const char *const *environment;
    const ScHookCall *call;
    int channel; /* to the parent */
    ScHookSettings settings;
    ScCluster *cluster;
    ScContext context;
    gboolean changed; /* an earlier esub has changed the job */
} Hook;

int sc_esub_abort_status(void)
{
    const char *text = g_getenv("LSB_SUB_ABORT_VALUE");
    gint64 status = 0;
    return text && sc_count_parse(text, &status) && status <= G_MAXUINT8 ? (int)status : 0;
}

static ScEvaluation *evaluate(Hook *hook, const ScChangedJob *job, gboolean with_memory_limit,
                              GError **error)
{
    ScRequest *request =
        sc_esub_params_request(&job->params, job->environment, with_memory_limit, error);
    if (!request)
        return NULL;
    sc_arena_own(hook->arena, request, (GDestroyNotify)sc_request_free);
    ScContext *context = SC_COPY(hook->arena, ScContext, &hook->context);
    context->hides_memory_limit = !with_memory_limit;
    ScEvaluation *eval = sc_judge_bsub(request, hook->cluster, context, error);
    return eval ? sc_arena_own(hook->arena, eval, (GDestroyNotify)sc_evaluation_free) : NULL;
}

static gboolean breaks_site_rule(const ScResult *result)
{
    return sc_reasons_have(result->reasons, SC_CODE_SITE_RULE);
}

/* Whether the job breaks a site rule also if the number of -M in the file is in KB or in MB. */
static gboolean breaks_rule_in_any_unit(Hook *hook, const ScRequest *request)
{
    for (ScUnit unit = SC_KB; unit <= SC_MB; unit++) {
        const char *value = sc_printf(
            hook->arena, "%s%s", sc_number_text(hook->arena, request->memory_limit->amount.value),
            sc_unit_name(unit));
        g_autoptr(ScRequest) varied = sc_request_vary(
            request, sc_list_of(hook->arena, SC_MAKE(hook->arena, ScChange, "-M", value, NULL)));
        g_autoptr(ScEvaluation) eval =
            varied ? sc_judge_bsub(varied, hook->cluster, &hook->context, NULL) : NULL;
        if (!eval || !breaks_site_rule(eval->result) || !sc_result_is_certain(eval->result))
            return FALSE;
    }
    return TRUE;
}

/* The unit of -M in the file is unknown, so a finding is certain only if it holds without -M. */
static ScEvaluation *evaluate_job(Hook *hook, const ScChangedJob *job, GError **error)
{
    ScEvaluation *eval = evaluate(hook, job, TRUE, error);
    if (!eval)
        return NULL;
    ScResult *result = eval->result;
    const ScOption *limit = sc_request_find(result->request, "-M");
    if (!limit || limit->origin == SC_FROM_SITE_RULE || !sc_verdict_blocks(result->verdict) ||
        (breaks_site_rule(result) && result->request->memory_limit &&
         breaks_rule_in_any_unit(hook, result->request)))
        return eval;
    ScEvaluation *without = evaluate(hook, job, FALSE, error);
    if (!without)
        return NULL;
    if (!sc_verdict_blocks(without->result->verdict)) {
        sc_result_doubt(result, SC_SAY(result->arena, sc_say_assume_memory_limit_as_typed));
        return eval;
    }
    gboolean same = without->result->verdict == SC_NEVER && result->verdict == SC_NEVER &&
                    sc_result_is_certain(without->result) == sc_result_is_certain(result);
    return same ? eval : without;
}

/* Returns the option for which a job is never blocked; or NULL. */
static const char *passing_option(const ScResult *result)
{
    static const char *const options[] = {"-U", "-sla", "-H"};
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        if (sc_request_find(result->request, options[i]))
            return options[i];
    }
    return NULL;
}

/* A finding is certain only if every reading of the earlier esubs' changes gives it. */
static ScEvaluation *evaluate_changed_job(Hook *hook, const ScEsubParams *params, GError **error)
{
    ScEsubChanges changes = sc_esub_changes_read(hook->arena, hook->environment);
    ScChangedJob job = sc_esub_changes_apply(changes, params, hook->environment, 0);
    ScEvaluation *eval = evaluate_job(hook, &job, error);
    hook->changed = job.changed;
    if (!eval || !sc_verdict_blocks(eval->result->verdict))
        return eval;
    ScResult *result = eval->result;
    for (guint reading = job.unclear; reading; reading = (reading - 1) & job.unclear) {
        ScChangedJob other_job = sc_esub_changes_apply(changes, params, hook->environment, reading);
        const ScEvaluation *other_eval = evaluate_job(hook, &other_job, NULL);
        const ScResult *other = other_eval ? other_eval->result : NULL;
        if (!other || !sc_verdict_blocks(other->verdict) || !sc_result_is_certain(other) ||
            (passing_option(other) && !passing_option(result)))
            sc_result_doubt(result, SC_SAY(result->arena, sc_say_assume_changes_as_read));
    }
    return eval;
}

static gboolean has_blocking_reason(const Hook *hook, const ScResult *result, guint alternative)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        if (sc_reason_is_certain(reason) &&
            (reason->effect == SC_NEVER || reason->code == SC_CODE_SITE_RULE) &&
            reason->alternative == alternative &&
            sc_list_has_string(hook->settings.reject_codes, sc_code_names[reason->code]))
            return TRUE;
    }
    return FALSE;
}

static gboolean codes_may_block(const Hook *hook, const ScResult *result)
{
    if (sc_list_has_string(hook->settings.reject_codes, "all") ||
        has_blocking_reason(hook, result, 0))
        return TRUE;
    SC_EACH (const ScPlan, plan, result->plans) {
        if (!has_blocking_reason(hook, result, plan->number))
            return FALSE;
    }
    return result->plans.length > 0;
}

/* Returns the reason to tell the submitter nothing, whatever the mode; or NULL. */
static const char *cause_for_silence(const Hook *hook, const ScResult *result)
{
    const ScHookSettings *settings = &hook->settings;
    const char *user = hook->context.user.name;
    if (sc_verdict_blocks(result->verdict) && !sc_result_is_certain(result))
        return "uncertain";
    /* A user whose name cannot be looked up might be one of the exempt users. */
    if (user ? sc_list_has_string(settings->exempt_users, user) : settings->exempt_users.length > 0)
        return "exempt_users";
    SC_EACH (const char, queue, settings->exempt_queues) {
        if (g_strcmp0(queue, result->queue) == 0 ||
            sc_list_has_string(result->request->queues, queue))
            return "exempt_queues";
    }
    if (!settings->other_esubs_rewrite)
        return NULL;
    ScEsubChain chain = sc_esub_chain(hook->arena, settings, hook->environment, hook->call->name,
                                      sc_request_value(result->request, "-a"));
    return chain.later.length ? "other esubs" : NULL;
}

/* Returns the reason not to block the job even in reject mode; or NULL. */
static const char *cause_not_to_block(const Hook *hook, const ScResult *result)
{
    if (!sc_verdict_blocks(result->verdict))
        return "level";
    if (result->verdict != SC_NEVER && !breaks_site_rule(result))
        return "left to LSF";
    if (passing_option(result) && !breaks_site_rule(result))
        return passing_option(result);
    if (!codes_may_block(hook, result))
        return "reject_codes";
    return sc_esub_abort_status() ? NULL : "no LSB_SUB_ABORT_VALUE";
}

/* Returns the last line of the message; or NULL. */
static const char *remark_on(const Hook *hook, const ScResult *result, gboolean blocks)
{
    if (!blocks && (breaks_site_rule(result) || !sc_verdict_blocks(result->verdict)))
        return SC_HOOK_ONLY_WARNS;
    if (blocks || result->verdict != SC_NEVER)
        return hook->changed ? "this is about the job as another esub has changed it" : NULL;
    return hook->changed ? SC_HOOK_ONLY_WARNS ", about the job as another esub has changed it"
                         : SC_HOOK_ONLY_WARNS ", but this job will stay pending for ever";
}

static void write_message(const Hook *hook, const ScResult *result, ScHookAnswer *answer)
{
    g_autoptr(GString) text = g_string_new(NULL);
    sc_hook_message(text, result, remark_on(hook, result, answer->blocks),
                    hook->settings.help_text);
    g_strlcpy(answer->message, text->str, sizeof answer->message);
}

static void decide(const Hook *hook, const ScResult *result, ScHookAnswer *answer)
{
    const ScHookSettings *settings = &hook->settings;
    const char *silence = cause_for_silence(hook, result);
    const char *spared = silence ? silence : cause_not_to_block(hook, result);
    answer->blocks = !spared && settings->mode == SC_HOOK_REJECT;

    g_autoptr(GString) text = g_string_new(NULL);
    sc_hook_log_finding(text, result, hook->context.user.name, sc_hook_mode_names[settings->mode],
                        spared);
    g_strlcpy(answer->finding, text->str, sizeof answer->finding);
    if (!silence && settings->mode != SC_HOOK_LOG)
        write_message(hook, result, answer);
}

/* The search may take long, so the parent first gets the answer without a fix. */
static void add_fix(const Hook *hook, ScEvaluation *eval, ScHookAnswer *answer)
{
    answer->fix_follows = TRUE;
    sc_write_all(hook->channel, answer, sizeof *answer);
    answer->fix_follows = FALSE;
    sc_find_fixes(eval);
    write_message(hook, eval->result, answer);
}

static void check_job(Hook *hook, ScHookAnswer *answer, GError **error)
{
    g_autofree char *text = sc_file_text(hook->call->path, error);
    if (!text)
        return;
    ScEsubParams params = sc_esub_params_read(hook->arena, text);
    const char *name = sc_arena_own(hook->arena, sc_account_name(NULL), g_free);
    hook->cluster = params.partial ? NULL : sc_hook_read_cluster(&hook->settings, name, error);
    if (!hook->cluster)
        return;
    sc_arena_own(hook->arena, hook->cluster, (GDestroyNotify)sc_cluster_free);
    const char *unread = sc_hook_unread_file(hook->arena, hook->cluster);
    if (unread) {
        g_strlcpy(answer->failure, unread, sizeof answer->failure);
        return;
    }
    hook->context.user = sc_read_user(hook->arena, NULL, hook->cluster);
    hook->context.user.name = name;
    sc_read_time(NULL, &hook->context.time, NULL);
    ScEvaluation *eval = evaluate_changed_job(hook, &params, error);
    if (!eval)
        return;
    gboolean is_stopped = sc_verdict_blocks(eval->result->verdict);
    if (is_stopped || eval->result->site_warning)
        decide(hook, eval->result, answer);
    if (is_stopped && *answer->message)
        add_fix(hook, eval, answer);
}

void sc_esub_check_job(int channel, const void *data)
{
    Hook hook = {.arena = sc_arena_new(),
                 .call = data,
                 .channel = channel,
                 .environment = (const char *const *)g_get_environ()};
    hook.settings = sc_hook_settings_read(hook.arena, g_getenv("LSF_ENVDIR"));
    ScHookSetup setup = {.timeout_ms = hook.settings.timeout_ms};
    g_strlcpy(setup.log, hook.settings.log ? hook.settings.log : "", sizeof setup.log);
    sc_write_all(channel, &setup, sizeof setup);

    ScHookAnswer answer = {0};
    g_autoptr(GError) error = NULL;
    const char *problem = sc_list_first(hook.settings.read_errors);
    if (hook.settings.mode != SC_HOOK_OFF && !problem)
        check_job(&hook, &answer, &error);
    if (hook.settings.mode != SC_HOOK_OFF && (problem || error))
        g_strlcpy(answer.failure, problem ? problem : error->message, sizeof answer.failure);
    sc_write_all(channel, &answer, sizeof answer);
}
