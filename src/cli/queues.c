/* --queues: the largest job that the user can run in each queue. */
#include "cli/commands.h"

#include "base/error.h"
#include "cli/output.h"
#include "load/submission.h"
#include "sched/verdict/scheduler_rules.h"
#include "site/queues/maxima.h"
#include "site/queues/report.h"

/* bsub's options that hold for all the jobs that are tried. Returns NULL on failure. */
static ScRequest *read_common_options(const ScOptions *options, GError **error)
{
    static const char *const sizes[] = {"-n",    "-R",    "-gpu",      "-nnodes",
                                        "-pack", "-json", "-hostfile", NULL};
    char **words = (char **)options->arguments->pdata;
    for (char **word = words; *word; word += word[1] && sc_option_takes_next(*word) ? 2 : 1) {
        if (**word != '-' || !(*word)[1]) {
            sc_fail(error, SC_FAILURE_USAGE,
                    "--queues takes no command or script, such as \"%s\"; choose a queue with -q",
                    *word);
            return NULL;
        }
    }
    g_auto(GStrv) environment = g_get_environ();
    ScSubmission submission = {.environment = (const char *const *)environment, .named_bsub = TRUE};
    g_autoptr(ScRequest) request =
        sc_read_arguments((const char *const *)words, &submission, error);
    if (!request)
        return NULL;
    SC_EACH (const ScOption, option, request->options) {
        if (g_strv_contains(sizes, option->spec->name) || option == request->unevaluated) {
            sc_fail(error, SC_FAILURE_USAGE,
                    "--queues finds the size of the job itself, so it does not go with %s",
                    option->spec->name);
            return NULL;
        }
    }
    SC_EACH (const ScDiag, diag, request->diags.list) {
        if (diag->severity == SC_ERROR) {
            sc_fail(error, SC_FAILURE_USAGE, "%s", diag->message);
            return NULL;
        }
    }
    return g_steal_pointer(&request);
}

/* The queues that -q names, or else all. $LSB_DEFAULTQUEUE does not narrow the table. */
static ScList queue_names(ScArena *arena, const ScRequest *request, const ScOptions *options)
{
    const ScOption *chosen = sc_request_find(request, "-q");
    if (chosen && chosen->origin != SC_FROM_ENVIRONMENT)
        return request->queues;
    const ScClusterState *state =
        sc_cluster_state_at(options->cluster, sc_week_minute_of(options->context.time));
    ScList names = {0};
    SC_EACH (const ScQueueConfig, queue, state->queues)
        sc_list_add(arena, &names, queue->name);
    return names;
}

static gboolean print_queues(ScOptions *options, GError **error)
{
    if (options->field)
        return sc_fail(error, SC_FAILURE_USAGE, "--queues does not go with --print; use --json");
    g_autoptr(ScRequest) request = read_common_options(options, error);
    if (!request || !sc_options_load_for(options, request, error) ||
        !sc_cluster_suits_lsf(options->cluster, "--queues", error))
        return FALSE;
    g_autoptr(ScArena) arena = sc_arena_new();
    ScList names = queue_names(arena, request, options);
    if (!names.length)
        return sc_fail(error, SC_FAILURE_INPUT,
                       "no queue is known; give LSF's configuration or the output of bqueues -l "
                       "with --cluster, or use --live");
    ScContext context = options->context;
    context.work = &(ScWork){0};
    ScInput input = {.request = request, .cluster = options->cluster, .context = &context};
    ScList queues = {0};
    SC_EACH (const char, name, names) {
        const ScQueueMaxima *maxima = sc_queue_maxima(arena, &input, name);
        if (sc_work_is_spent(context.work))
            return sc_fail_work(error, "--queues for so many queues (name fewer with -q)");
        if (!maxima)
            return sc_fail(error, SC_FAILURE_INPUT, "\"%s\" cannot be given to bsub -q", name);
        sc_list_add(arena, &queues, maxima);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (options->json)
        sc_report_queues_json(out, queues);
    else
        sc_report_queues(out, queues, options->user ? options->user : "you", options->explain,
                         options->color);
    return sc_output_write(out->str, error);
}

int sc_command_queues(ScOptions *options, GError **error)
{
    return print_queues(options, error) ? 0 : SC_EXIT_TROUBLE;
}
