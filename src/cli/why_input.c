/* Collects the texts that list jobs, and finds a user's running jobs in them. */
#include "cli/why_input.h"

#include "base/command.h"
#include "base/error.h"
#include "cli/output.h"
#include "read/config/config.h"
#include "why/explain.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *path, *name;
    /* A temporary file for a copy, or -1. It is filled during the first reading and not before, so
     * that the limits on input can stop an endless text. */
    int copy;
} Text;

static void close_file(void *file)
{
    (void)fclose(file);
}

/* The file has no name, so nothing is left behind even if slotcalc is killed. */
static int new_temporary_file(ScWhyInput *input, GError **error)
{
    FILE *file = tmpfile();
    if (!file) {
        sc_fail(error, SC_FAILURE_INPUT, "could not make a temporary file: %s", g_strerror(errno));
        return -1;
    }
    sc_arena_own(input->arena, file, close_file);
    return fileno(file);
}

static const char *path_of_descriptor(const ScWhyInput *input, int copy)
{
    return sc_printf(input->arena, "/proc/self/fd/%d", copy);
}

static void add_text(ScWhyInput *input, Text text)
{
    sc_list_add(input->arena, &input->texts, SC_COPY(input->arena, Text, &text));
}

static gboolean add_path(ScWhyInput *input, const char *path, GError **error)
{
    gboolean is_stdin = strcmp(path, "-") == 0;
    Text text = {path, is_stdin ? "stdin" : path, -1};
    input->name = input->name ? input->name : text.name;
    if (is_stdin && isatty(STDIN_FILENO))
        (void)fputs("Paste the text, then press Ctrl-D.\n", stderr);
    if ((is_stdin || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) &&
        (text.copy = new_temporary_file(input, error)) < 0)
        return FALSE;
    add_text(input, text);
    return TRUE;
}

/* Such as "5001" or "5001[3]". */
static gboolean is_job_id(const char *word)
{
    return g_regex_match_simple("^[0-9]+(\\[[0-9]+])?$", word, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY,
                                0);
}

const char sc_no_job_is_pending[] = "No job is pending.\n";

const char *sc_no_job_answer(const char *text)
{
    const GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_CASELESS;
    if (g_regex_match_simple("\\bNo\\s+pending\\s+jobs?\\s+found", text, flags, 0))
        return sc_no_job_is_pending;
    if (!g_regex_match_simple("\\bNo\\s+(\\w+\\s+)?jobs?\\s+found", text, flags, 0))
        return NULL;
    return "bjobs found no job, so there is none to explain. \"bjobs -a\" and \"bhist -a\" also\n"
           "list the jobs that have ended.\n";
}

char *sc_job_not_found(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("Job <([0-9]+(\\[[0-9]+])?)> is not found",
                                          G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    g_autofree char *id = g_match_info_fetch(match, 1);
    return g_strdup_printf("bjobs says: Job <%s> is not found. If that job has ended, give "
                           "slotcalc why the output of \"bhist -l -n 0 %s\"",
                           id, id);
}

static gboolean ask_bjobs(ScWhyInput *input, const char *const *command, GError **error)
{
    int copy = new_temporary_file(input, error);
    input->live = TRUE;
    input->name = input->name ? input->name : "bjobs";
    if (copy < 0)
        return FALSE;
    add_text(input, (Text){path_of_descriptor(input, copy), "bjobs", -1});
    ScCommandRun run = {.argv = command, .descriptor = copy};
    if (!sc_run_commands(&run, 1, error))
        return FALSE;
    g_autoptr(GError) failure = run.error;
    /* bjobs fails when it has nothing to list, and when one of several jobs is unknown. */
    g_autofree char *missing = sc_job_not_found(run.stderr_start);
    if (missing) {
        g_clear_error(&failure);
        sc_fail(&failure, SC_FAILURE_INPUT, "%s", missing);
    } else if (!failure || sc_no_job_answer(run.stderr_start)) {
        return TRUE;
    } else if (lseek(copy, 0, SEEK_END) <= 0) {
        g_autofree char *program = g_find_program_in_path(*command);
        return sc_fail(error, SC_FAILURE_INPUT, "%s%s", failure->message,
                       program ? ""
                               : ". For Slurm or Grid Engine, give slotcalc why the output of "
                                 "\"scontrol show job JOBID\" or \"qstat -j JOBID\"");
    }
    input->lacks_jobs = TRUE;
    (void)sc_output_error(failure);
    return TRUE;
}

const char *const *sc_why_listing(ScArena *arena, char ***words, const char *which,
                                  const char *user, GError **error)
{
    const char *queue = NULL;
    char **word = *words;
    for (; *word && (g_str_has_prefix(*word, "-u") || g_str_has_prefix(*word, "-q")); word++) {
        const char *option = *word;
        const char *value = option[2] ? option + 2 : *++word;
        if (!value || !*value) {
            sc_fail(error, SC_FAILURE_USAGE, "%s needs a name", option);
            return NULL;
        }
        *(option[1] == 'u' ? &user : &queue) = value;
    }
    if (word != *words && *word) {
        sc_fail(error, SC_FAILURE_USAGE,
                "-u and -q choose the jobs that bjobs lists, so they cannot be given with %s",
                *word);
        return NULL;
    }
    if ((user && *user == '-') || (queue && *queue == '-')) {
        sc_fail(error, SC_FAILURE_USAGE, "the name of a user or a queue cannot start with \"-\"");
        return NULL;
    }
    *words = word;
    const char *const all[] = {"bjobs", which, "-l", user ? "-u" : NULL, user, queue ? "-q" : NULL,
                               queue};
    ScList command = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(all); i++) {
        if (all[i])
            sc_list_add(arena, &command, all[i]);
    }
    return (const char *const *)command.items;
}

gboolean sc_why_input_open(ScWhyInput *input, char **words, const char *const *listing,
                           GError **error)
{
    ScList command = sc_list_of(input->arena, "bjobs");
    sc_list_add(input->arena, &command, "-l");
    if (!*words)
        return ask_bjobs(input, listing, error);
    for (; *words; words++) {
        if (**words == '-' && (*words)[1])
            return sc_fail(error, SC_FAILURE_USAGE,
                           "why takes job numbers, files or \"-\", or else only -u and -q; not %s",
                           *words);
        if (is_job_id(*words) && !g_file_test(*words, G_FILE_TEST_IS_REGULAR))
            sc_list_add(input->arena, &command, *words);
        else if (!add_path(input, *words, error))
            return FALSE;
    }
    return command.length == 2 || ask_bjobs(input, (const char *const *)command.items, error);
}

gint64 sc_why_input_read(const ScWhyInput *input, ScJobVisitor *visit, void *data, GString *rest,
                         GError **error)
{
    gint64 total = 0;
    SC_EACH (Text, text, input->texts) {
        g_autoptr(ScLineStream) stream =
            sc_stream_open_as(text->path, text->name, text->copy, error);
        if (!stream)
            return -1;
        if (text->copy >= 0)
            *text = (Text){path_of_descriptor(input, text->copy), text->name, -1};
        gint64 jobs = sc_read_jobs(stream, visit, data, rest, error);
        if (jobs < 0)
            return -1;
        total += jobs;
    }
    return total;
}

typedef struct {
    ScArena *arena;
    const char *user;
    ScList running_jobs;
} Search;

gboolean sc_job_holds_slots(const ScJob *job)
{
    return !job->foreign && sc_job_has_started(job) && g_strcmp0(job->state, "DONE") != 0 &&
           g_strcmp0(job->state, "EXIT") != 0;
}

void sc_running_jobs_add(ScArena *arena, ScList *running_jobs, const ScJob *job)
{
    if (!job->id || !sc_job_holds_slots(job) || !sc_job_slots(job))
        return;
    gint64 gpus = sc_job_gpus(job).min;
    guint alike = 0;
    SC_EACH (const ScRunningJob, known, *running_jobs) {
        if (g_str_equal(known->id, job->id))
            return;
        alike += !known->gpus == !gpus;
    }
    if (alike > SC_MOST_RUNNING_JOBS)
        return;
    SC_ADD(arena, running_jobs, ScRunningJob, sc_strdup(arena, job->id),
           sc_strdup(arena, sc_list_first(job->request->queues)), sc_job_slots(job), gpus);
}

static gboolean note_job(const ScJob *job, void *data, G_GNUC_UNUSED GError **error)
{
    Search *search = data;
    if (g_strcmp0(job->user, search->user) == 0)
        sc_running_jobs_add(search->arena, &search->running_jobs, job);
    return TRUE;
}

void sc_running_jobs_look_up(const ScOptions *options, ScResult *result)
{
    Search search = {result->arena, options->context.user.name, {0}};
    if (!sc_waits_for_own_jobs(result) || !search.user || *search.user == '-')
        return;
    ScWhyInput input = {.arena = result->arena};
    SC_EACH (const char, path, options->cluster->records.paths) {
        if (!options->live && !sc_config_is_named(path) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            add_text(&input, (Text){path, path, -1});
    }
    const char *const listing[] = {"bjobs", "-r", "-w", "-u", search.user, NULL};
    char *no_words[] = {NULL};
    g_autoptr(GError) failure = NULL;
    if ((!options->live || sc_why_input_open(&input, no_words, listing, &failure)) &&
        sc_why_input_read(&input, note_job, &search, NULL, &failure) >= 0)
        sc_name_running_jobs(result, search.running_jobs);
    else if (failure)
        sc_result_not_checked(result, SC_SAY(result->arena, sc_say_skip_running_jobs,
                                             .text = sc_strdup(result->arena, failure->message)));
}
