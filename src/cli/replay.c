/* slotcalc --replay: judges finished jobs again. Each file is read once, one job at a time. */
#include "cli/commands.h"

#include "base/error.h"
#include "cli/output.h"
#include "load/readers.h"
#include "report/json.h"
#include "sched/verdict/scheduler_rules.h"
#include "site/replay/report.h"
#include "site/what_if/report.h"
#include "why/latest_results.h"

#include <stdio.h>
#include <unistd.h>

enum { PROGRESS_STEP = 1000 };

typedef struct {
    const ScOptions *options;
    ScReplay *replay;
    const char *file;
    guint file_number, files;
    gboolean wants_progress, shows_progress;
    GString *out;
    ScLatestResults *results; /* of the jobs that are printed */
    ScWhatIf *what_if;        /* NULL without --what-if */
} Run;

static void show_progress(Run *run)
{
    if (!run->wants_progress || run->replay->jobs % PROGRESS_STEP != 0)
        return;
    (void)fflush(stdout);
    (void)fprintf(stderr, "file %u of %u: " SC_COUNT " jobs, " SC_COUNT " disagree\r",
                  run->file_number, run->files, run->replay->jobs, run->replay->disagree);
    run->shows_progress = TRUE;
}

static void clear_progress(Run *run)
{
    if (run->shows_progress)
        (void)fputs("\033[K", stderr);
    run->shows_progress = FALSE;
}

static gboolean try_proposal(Run *run, const ScJob *job, GError **error)
{
    ScJobChange change = sc_what_if_add(run->what_if, job);
    if (change.effect == SC_NO_EFFECT || !run->options->json)
        return TRUE;
    clear_progress(run);
    json_t *object = sc_job_change_json(job, run->file, change);
    sc_json_append(g_string_truncate(run->out, 0), object);
    json_decref(object);
    return sc_output_write(g_string_append_c(run->out, '\n')->str, error);
}

static ScResult *judge(const ScJob *job, void *data, GError **error)
{
    ScReplay *replay = data;
    ScContext context = sc_replay_context(replay, job);
    return sc_judge_again(job, replay->cluster, &context, &(ScJudgement){0}, error);
}

static gboolean visit_job(const ScJob *job, void *data, GError **error)
{
    Run *run = data;
    const ScOptions *options = run->options;
    const ScReplayCause *cause = sc_replay_add(run->replay, job, run->file);
    show_progress(run);
    if (run->what_if)
        return try_proposal(run, job, error);
    if (!cause || !(options->json || (options->explain && cause->jobs == 1)))
        return TRUE;
    clear_progress(run);
    const ScResult *result = sc_latest_results_get(run->results, job, TRUE, error);
    return result && sc_output_format(g_string_truncate(run->out, 0), options, result, error) &&
           sc_output_write(g_string_append(run->out, options->json ? "" : "\n")->str, error);
}

static void note_damage(const char *message, void *data)
{
    const Run *run = data;
    sc_replay_add_unread(run->replay, message);
}

static const char *zcat_hint(const char *file)
{
    return g_str_has_suffix(file, ".gz")
               ? "; for a compressed file, use: zcat FILE | slotcalc --replay -"
               : "";
}

static gboolean read_file(Run *run, const char *path, GError **error)
{
    run->file = g_str_equal(path, "-") ? "stdin" : path;
    run->file_number++;
    if (g_str_equal(path, "-") && isatty(STDIN_FILENO))
        (void)fputs("Paste the text, then press Ctrl-D.\n", stderr);
    g_autoptr(ScLineStream) stream = sc_stream_open_as(path, run->file, -1, error);
    gint64 unread = run->replay->unread;
    gint64 jobs = stream ? sc_read_history(stream, visit_job, note_damage, run, error) : -1;
    clear_progress(run);
    if (jobs == 0 && run->replay->unread == unread && run->files > 1) {
        g_autoptr(GError) warning = NULL;
        sc_fail(&warning, SC_FAILURE_INPUT, "there is no job in %s%s", run->file,
                zcat_hint(run->file));
        (void)sc_output_error(warning);
    }
    return jobs >= 0;
}

static gboolean check_arguments(const ScOptions *options, GError **error)
{
    char **words = (char **)options->arguments->pdata;
    if (options->field)
        return sc_fail(error, SC_FAILURE_USAGE, "--replay does not take --print; use --json");
    if (options->what_if && options->explain)
        return sc_fail(error, SC_FAILURE_USAGE, "--what-if does not take --explain");
    if (!*words)
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--replay needs a file: lsb.acct, the output of \"bacct -l\", or a job's "
                       "report; \"-\" is standard input");
    for (; *words; words++) {
        if (**words == '-' && (*words)[1])
            return sc_fail(error, SC_FAILURE_USAGE, "--replay takes files or \"-\", not %s",
                           *words);
    }
    return TRUE;
}

static gboolean write_summary(Run *run, GError **error)
{
    const ScOptions *options = run->options;
    g_string_truncate(run->out, 0);
    sc_replay_finish(run->replay);
    if (run->what_if)
        sc_what_if_finish(run->what_if);
    if (options->json) {
        json_t *object = json_pack("{so}", "summary", sc_replay_summary(run->replay));
        if (run->what_if)
            sc_what_if_add_summary(json_object_get(object, "summary"), run->what_if);
        sc_json_append(run->out, object);
        g_string_append_c(run->out, '\n');
        json_decref(object);
    } else if (run->what_if) {
        sc_what_if_report(run->out, run->what_if, options->color);
    } else {
        sc_replay_report(run->out, run->replay, options->color, options->explain);
    }
    return sc_output_write(run->out->str, error);
}

int sc_command_replay(ScOptions *options, GError **error)
{
    if (!check_arguments(options, error) || !sc_options_load(options, NULL, NULL, error) ||
        !sc_cluster_suits_lsf(options->cluster, "--replay", error))
        return SC_EXIT_TROUBLE;
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GString) out = g_string_new(NULL);
    char **paths = (char **)options->arguments->pdata;
    ScReplay *replay = sc_replay_new(arena, options->cluster, options->context.time, options->user);
    Run run = {options, replay, .files = g_strv_length(paths),
               .wants_progress = isatty(STDERR_FILENO), .out = out};
    run.results = sc_latest_results_new(arena, judge, replay);
    if (options->what_if) {
        const ScProposal *proposal =
            sc_read_proposal(arena, options->what_if, options->cluster,
                             (const char *const *)options->cluster_options->pdata, error);
        if (!proposal)
            return SC_EXIT_TROUBLE;
        run.what_if = sc_what_if_new(replay, proposal);
    }
    for (char **path = paths; *path; path++) {
        if (!read_file(&run, *path, error))
            return SC_EXIT_TROUBLE;
    }
    if (!replay->jobs && !replay->unread) {
        sc_fail(error, SC_FAILURE_INPUT,
                "there is no job in %s; --replay reads lsb.acct, the output of \"bacct -l\", and "
                "the reports in jobs' output%s",
                run.files > 1 ? "these files" : run.file, zcat_hint(run.file));
        return SC_EXIT_TROUBLE;
    }
    gboolean has_finding = replay->disagree || (run.what_if && sc_total_stuck(&run.what_if->all));
    if (!write_summary(&run, error))
        return SC_EXIT_TROUBLE;
    if (has_finding || sc_replay_read_any(replay))
        return has_finding;
    sc_fail(error, SC_FAILURE_INPUT, "no record could be read; the first: %s",
            (const char *)sc_list_first(replay->places));
    return SC_EXIT_TROUBLE;
}
