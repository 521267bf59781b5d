/* Checks one request, from the command line, a script or both. */
#include "cli/commands.h"

#include "base/error.h"
#include "cli/many.h"
#include "cli/output.h"
#include "cli/why_input.h"
#include "load/submission.h"
#include "read/config/scan.h"
#include "sched/schedulers.h"

#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads nothing from the pipe, because the text may be meant for a shell loop that runs slotcalc.
 */
static gboolean pipe_has_text(void)
{
    const int writer_start_ms = 100;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    int waiting = 0;
    return poll(&input, 1, writer_start_ms) > 0 && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 &&
           waiting > 0;
}

static gboolean supply_stdin(ScRequest *request, const char *command, ScFileText *script,
                             void *data, GError **error)
{
    const ScOptions *options = data;
    struct stat status;
    mode_t mode = fstat(STDIN_FILENO, &status) == 0 ? status.st_mode : 0;
    gboolean is_pipe = S_ISFIFO(mode) || S_ISSOCK(mode);
    gboolean asked = g_strcmp0(command, "-") == 0;
    gboolean has_options =
        options->option_words || (request->foreign && request->foreign->options.length);
    if (asked && isatty(STDIN_FILENO))
        return sc_fail(error, SC_FAILURE_USAGE,
                       "\"-\" reads a job script from stdin, but that is a terminal");
    if (asked || (!command && (S_ISREG(mode) || (is_pipe && !has_options))))
        return sc_file_read_descriptor(STDIN_FILENO, "stdin", script, error);
    if (is_pipe && pipe_has_text())
        sc_diag(&request->diags, SC_WARNING, SC_CODE_UNREAD_INPUT, SC_NOWHERE,
                "the text piped in was not read; %s",
                command ? "bsub reads no script when it is given a command"
                        : "end the line with \"-\" to have it read as the job's script");
    return TRUE;
}

/* A single word that names no file and no program is more likely a mistyped script than a job. */
static gboolean check_lone_command(const ScOptions *options, GError **error)
{
    const char *command = options->arguments->pdata[0];
    if (options->option_words || options->named_bsub || options->arguments->len != 2 ||
        strcmp(command, "-") == 0 ||
        sc_scheduler_named((const char *const *)options->arguments->pdata, &(guint){0}))
        return TRUE;
    g_autofree char *program = g_find_program_in_path(command);
    if (g_file_test(command, G_FILE_TEST_IS_DIR))
        return sc_fail(error, SC_FAILURE_INPUT, "%s is a directory, not a job script", command);
    return program || g_file_test(command, G_FILE_TEST_EXISTS) ||
           sc_fail(error, SC_FAILURE_INPUT, "%s: no such job script or command", command);
}

/* Returns the file of -pack if that is bsub's only option, and otherwise NULL. */
static const char *pack_file(const ScOptions *options)
{
    char **words = (char **)options->arguments->pdata;
    if (!options->option_words || sc_option_match(words[0]) != sc_option_named("-pack"))
        return NULL;
    const char *attached = words[0] + strlen("-pack");
    if (*attached)
        return words[1] ? NULL : attached;
    return words[1] && !words[2] ? words[1] : NULL;
}

static gboolean stdin_is_among(char *const *paths)
{
    while (*paths && !sc_is_same_file(*paths, "/dev/stdin"))
        paths++;
    return *paths != NULL;
}

static gboolean cluster_is_on_stdin(const ScOptions *options)
{
    const char *variable = g_getenv("SLOTCALC_CLUSTER");
    g_auto(GStrv) default_paths = g_strsplit(variable ? variable : "", ":", -1);
    return stdin_is_among((char **)options->cluster_options->pdata) ||
           stdin_is_among(default_paths);
}

int sc_command_check(ScOptions *options, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    ScSubmission submission = {
        .environment = (const char *const *)environment,
        .named_bsub = options->named_bsub,
        .supply_script = supply_stdin,
        .data = (void *)options,
    };
    const char *pack = options->each ? NULL : pack_file(options);
    /* A single request is read before the cluster, which is then loaded only for its user. It must
     * not take the cluster's text for its script. */
    gboolean loads_first = options->each || pack || cluster_is_on_stdin(options);
    if (loads_first && !sc_options_load(options, NULL, NULL, error))
        return SC_EXIT_TROUBLE;
    if (options->each)
        return sc_command_each(options, &submission, error);
    if (pack)
        return sc_command_pack(options, pack, &submission, error);
    if (!check_lone_command(options, error))
        return SC_EXIT_TROUBLE;
    g_autoptr(ScRequest) request =
        sc_read_arguments((const char *const *)options->arguments->pdata, &submission, error);
    if (!request || (!loads_first && !sc_options_load_for(options, request, error)))
        return SC_EXIT_TROUBLE;
    sc_note_second_script(options, request);
    g_autoptr(ScResult) result = sc_evaluate(request, options->cluster, &options->context, error);
    g_autoptr(GString) out = g_string_new(NULL);
    if (result)
        sc_running_jobs_look_up(options, result);
    if (!result || !sc_output_format(out, options, result, error) ||
        !sc_output_write(out->str, error))
        return SC_EXIT_TROUBLE;
    return sc_verdict_exit_status(result->verdict);
}
