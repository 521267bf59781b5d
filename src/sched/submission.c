#include "sched/submission.h"

#include "request/directives.h"
#include "request/words.h"
#include "sched/option_helpers.h"
#include "sched/script.h"

#include <string.h>

static void read_text(ScForeign *job, const ScFileText *file, const char *name)
{
    if (job->scheduler->read_job_file) {
        job->scheduler->read_job_file(job, file->text, name);
        return;
    }
    if (file->was_utf16)
        sc_warn_of_utf16(job->request, job->scheduler->command, name);
    sc_script_read(job, file->text, name);
}

static gboolean read_path(ScForeign *job, const char *path, GError **error)
{
    ScFileText file = {0};
    if (!sc_file_read(path, &file, error))
        return FALSE;
    read_text(job, &file, path);
    g_free(file.text);
    return TRUE;
}

static gboolean runs_a_script(const ScForeign *job)
{
    return job->scheduler->prefix && !sc_peek(job, job->scheduler->command_option) &&
           !sc_says_yes(sc_peek(job, job->scheduler->binary_option));
}

static gboolean read_script(ScForeign *job, const char *path, const ScSubmission *submission,
                            GError **error)
{
    gboolean is_named = path && strcmp(path, "-") != 0;
    ScFileText file = {0};
    if (is_named && submission && sc_file_is_text(path))
        return read_path(job, path, error);
    if (is_named && !(submission && g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        job->unseen_script = path;
    if (!is_named && submission && submission->supply_script &&
        !submission->supply_script(job->request, path, &file, submission->data, error))
        return FALSE;
    g_autofree char *text = file.text;
    if (text)
        read_text(job, &file, "stdin");
    return TRUE;
}

/* Options after the script are passed to the script, which is seldom what the user meant. */
static void check_arguments(ScForeign *job, ScList words, guint script)
{
    for (guint i = script + 1; i < words.length && runs_a_script(job); i++) {
        const ScSource *word = words.items[i];
        const char *name = sc_strndup(job->arena, word->text, strcspn(word->text, "="));
        if (sc_foreign_spec(job->scheduler, name) || strcmp(name, "--json") == 0) {
            sc_warn_of_script_argument(job->request, word);
            return;
        }
    }
}

static gboolean finish(ScForeign *job, const ScSubmission *submission, GError **error)
{
    const char *const *environment = submission ? submission->environment : NULL;
    if (environment && job->scheduler->read_environment)
        job->scheduler->read_environment(job, environment);
    sc_request_add_defaults(job->request, environment);
    return sc_foreign_finalize(job, error);
}

gboolean sc_read_foreign_words(ScRequest *request, const ScScheduler *scheduler, ScList words,
                               const char *shown, const ScSubmission *submission, GError **error)
{
    ScForeign *job = sc_foreign_start(request, scheduler);
    guint index = scheduler->read_words(job, words, SC_FROM_COMMAND_LINE);
    const char *command =
        index < words.length ? ((const ScSource *)words.items[index])->text : NULL;
    const ScForeignOption *job_file = sc_peek(job, scheduler->job_file_option);
    gboolean has_pasted_dash = command && sc_warn_of_pasted_dash(job, words.items[index]);
    check_arguments(job, words, index);
    if (command && !has_pasted_dash && sc_peek(job, job->scheduler->command_option))
        sc_diag(&request->diags, SC_ERROR, SC_CODE_CONFLICTING_OPTIONS,
                sc_location_whole(words.items[index]), "%s cannot be used together with a script",
                scheduler->command_option)
            ->unsure = TRUE;
    if (job_file && !read_path(job, job_file->value.text, error))
        return FALSE;
    if (shown)
        sc_script_read(job, shown, "the script");
    else if (runs_a_script(job) && !has_pasted_dash && !request->diags.errors &&
             !read_script(job, command, submission, error))
        return FALSE;
    return finish(job, submission, error);
}

gboolean sc_read_foreign_file(ScRequest *request, const ScScheduler *scheduler,
                              const ScFileText *file, const char *name,
                              const ScSubmission *submission, GError **error)
{
    ScForeign *job = sc_foreign_start(request, scheduler);
    read_text(job, file, name);
    return finish(job, submission, error);
}
