#include "cli/many.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "load/submission.h"
#include "read/submission/work_directory.h"
#include "report/groups.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    const ScOptions *options;
    const ScSubmission *submission;
    GString *out;
    ScGroups *groups;
    gboolean has_results, saw_directive;
    gint64 unread;
    int status;
} Run;

static Run run_start(const ScOptions *options, const ScSubmission *submission)
{
    return (Run){options, submission, g_string_new(NULL), .groups = sc_groups_new(options->color)};
}

static void run_clear(Run *run)
{
    g_string_free(run->out, TRUE);
    sc_groups_free(run->groups);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static int run_finish(Run *run, GError **error)
{
    g_string_truncate(run->out, 0);
    if (sc_options_want_report(run->options))
        sc_report_groups(run->out, run->groups, run->unread);
    return sc_output_write(run->out->str, error) ? run->status : SC_EXIT_TROUBLE;
}

static void report_unread(Run *run, const GError *problem)
{
    run->status = sc_output_error(problem);
    run->unread++;
    /* With --print, an empty line keeps each later value on the line of its request. JSON does not
     * need that, because it has the file and the line number. */
    if (run->options->field)
        sc_output_write("\n", NULL);
}

/* NULL if `request` is NULL. */
static ScResult *evaluate(const Run *run, const ScRequest *request, GError **problem)
{
    ScResult *result =
        request ? sc_evaluate(request, run->options->cluster, &run->options->context, problem)
                : NULL;
    /* The result's own request may be a translation, which does not know where it came from. */
    if (result) {
        result->file = request->file;
        result->line = request->line;
    }
    return result;
}

/* Fails only if all further requests would fail too. */
static gboolean report(Run *run, const ScResult *result, GError **error)
{
    const ScOptions *options = run->options;
    gboolean is_text = sc_options_want_report(options);
    run->has_results = TRUE;
    run->status = MAX(run->status, sc_verdict_exit_status(result->verdict));
    if (is_text)
        sc_groups_add(run->groups, result);
    if (is_text && !options->explain)
        return TRUE;
    g_string_truncate(run->out, 0);
    if (is_text)
        sc_report_request_heading(run->out, result, options->color);
    return sc_output_format(run->out, options, result, error) &&
           sc_output_write(g_string_append(run->out, is_text ? "\n" : "")->str, error);
}

/* In a pack such a line is a comment, so a job script would seem to fit whatever it asks for. */
static void note_directive(Run *run, const char *file, gint64 number)
{
    g_autoptr(GError) note = NULL;
    sc_fail(&note, SC_FAILURE_INPUT,
            "%s:" SC_COUNT ": a #BSUB line is only a comment in a pack; to check a job script, "
            "write --each in place of -pack",
            file, number);
    sc_output_error(note);
    run->saw_directive = TRUE;
}

static gboolean check_line(Run *run, const ScLineStream *stream, const char *line, GError **error)
{
    const char *file = sc_stream_name(stream);
    gint64 number = sc_stream_line_number(stream);
    if (!run->saw_directive && g_str_has_prefix(line, "#BSUB"))
        note_directive(run, file, number);
    g_autoptr(GError) problem = NULL;
    g_autoptr(ScRequest) request = sc_read_pack_line(line, file, number, run->submission, &problem);
    g_autoptr(ScResult) result = evaluate(run, request, &problem);
    g_prefix_error(&problem, "%s:" SC_COUNT ": ", file, number);
    if (problem)
        report_unread(run, problem);
    return !result || report(run, result, error);
}

static gboolean check_lines(Run *run, ScLineStream *stream, GError **error)
{
    for (;;) {
        /* A program that sends lines one by one is waiting for the answers so far. */
        if (sc_stream_may_wait(stream) && !sc_output_flush(error))
            return FALSE;
        const char *line = NULL;
        g_autoptr(GError) problem = NULL;
        ScStreamStatus status = sc_stream_next(stream, &line, &problem);
        if (status == SC_STREAM_END)
            return TRUE;
        if (status == SC_STREAM_FAILED) {
            /* The answers for the lines before the damage are still printed. */
            if (run->has_results)
                run_finish(run, NULL);
            return sc_fail(error, SC_FAILURE_INPUT, "%s", problem->message);
        }
        if (status == SC_STREAM_BAD_LINE)
            report_unread(run, problem);
        else if (!check_line(run, stream, line, error))
            return FALSE;
    }
}

static gboolean check_stdin(const char *path, const char *message, GError **error)
{
    return strcmp(path, "-") != 0 || !isatty(STDIN_FILENO) ||
           sc_fail(error, SC_FAILURE_USAGE, "%s from stdin, but that is a terminal", message);
}

int sc_command_pack(const ScOptions *options, const char *path, const ScSubmission *submission,
                    GError **error)
{
    if (!check_stdin(path, "\"-pack -\" reads requests", error))
        return SC_EXIT_TROUBLE;
    g_autoptr(ScLineStream) stream = sc_stream_open(path, error);
    g_auto(Run) run = run_start(options, submission);
    return stream && check_lines(&run, stream, error) ? run_finish(&run, error) : SC_EXIT_TROUBLE;
}

static gboolean read_file(const char *path, ScFileText *script, GError **problem)
{
    if (g_str_equal(path, "-"))
        return check_stdin(path, "\"-\" reads a job script", problem) &&
               sc_file_read_descriptor(STDIN_FILENO, "stdin", script, problem);
    return sc_file_read(path, script, problem);
}

static gboolean check_script(Run *run, const char *path, GError **error)
{
    const char *name = g_str_equal(path, "-") ? "stdin" : path;
    g_autoptr(GError) problem = NULL;
    ScFileText script = {0};
    if (!read_file(path, &script, &problem)) {
        report_unread(run, problem);
        return TRUE;
    }
    g_autoptr(ScRequest) request =
        sc_read_script((const char *const *)run->options->arguments->pdata, &script, name,
                       run->submission, &problem);
    g_free(script.text);
    g_autoptr(ScResult) result = evaluate(run, request, &problem);
    if (result)
        return report(run, result, error);
    if (!g_str_has_prefix(problem->message, name))
        g_prefix_error(&problem, "%s: ", name);
    report_unread(run, problem);
    return TRUE;
}

static gboolean check_directory(Run *run, const char *path, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScList scripts = sc_find_task_scripts(arena, path);
    if (!scripts.length) {
        g_autoptr(GError) problem = NULL;
        sc_fail(
            &problem, SC_FAILURE_INPUT,
            "%s is a directory without Nextflow's .command.run files; name the job scripts in it",
            path);
        report_unread(run, problem);
    }
    SC_EACH (const char, script, scripts) {
        if (!check_script(run, script, error))
            return FALSE;
    }
    return TRUE;
}

int sc_command_each(const ScOptions *options, const ScSubmission *submission, GError **error)
{
    g_auto(Run) run = run_start(options, submission);
    for (guint i = 0; i < options->scripts->len; i++) {
        const char *path = options->scripts->pdata[i];
        gboolean is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (!(is_directory ? check_directory : check_script)(&run, path, error))
            return SC_EXIT_TROUBLE;
    }
    return run_finish(&run, error);
}

void sc_note_second_script(const ScOptions *options, ScRequest *request)
{
    const guint most_scripts_tried = 8;
    const char *const *words = (const char *const *)options->arguments->pdata;
    words += options->option_words;
    if (!words[0] || !words[1])
        return;
    /* The words of another scheduler's command begin with its options. */
    while (request->foreign && words[1] && !sc_is_job_script(*words))
        words++;
    if (!sc_file_is_text(*words))
        return;
    for (guint i = 1; i <= most_scripts_tried && words[i]; i++) {
        if (!sc_is_job_script(words[i]))
            continue;
        sc_diag(&request->diags, SC_NOTE, SC_CODE_SECOND_SCRIPT, SC_NOWHERE,
                "only the first script was checked, and %s was taken as its argument; to check "
                "them all, write --each before them",
                sc_text_quote(request->arena, words[i]));
        return;
    }
}
