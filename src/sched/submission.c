#include "sched/submission.h"

#include "base/error.h"
#include "base/text.h"
#include "request/directives.h"
#include "sched/hpcpack/hpcpack.h"
#include "sched/option_helpers.h"
#include "sched/script.h"
#include "sched/slurm/slurm.h"

#include <string.h>

const ScScheduler *sc_scheduler_named(const char *const *words, guint *length)
{
    if (!*words)
        return NULL;
    const char *name = strchr(*words, '/') ? strrchr(*words, '/') + 1 : *words;
    gboolean is_job =
        g_ascii_strcasecmp(name, "job") == 0 || g_ascii_strcasecmp(name, "job.exe") == 0;
    *length = is_job ? 2 : 1;
    if (is_job)
        return words[1] && g_ascii_strcasecmp(words[1], "submit") == 0 ? &sc_hpc_pack : NULL;
    return strcmp(name, "sbatch") == 0 ? &sc_slurm
           : strcmp(name, "qsub") == 0 ? &sc_grid_engine
                                       : NULL;
}

const ScScheduler *sc_scheduler_of_text(const char *text)
{
    if (sc_job_xml_is(text))
        return &sc_hpc_pack;
    return sc_directives_count_for_bsub(text) ? NULL : sc_script_scheduler(text);
}

static void read_text(ScForeign *job, const ScFileText *file, const char *name)
{
    if (!job->scheduler->prefix) {
        sc_job_xml_read(job, file->text, name);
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

static const char *value_given(const ScForeign *job, const char *name)
{
    const ScForeignOption *option = sc_peek(job, name);
    return option ? option->value.text : NULL;
}

static gboolean runs_a_script(const ScForeign *job)
{
    const char *binary = value_given(job, "-b");
    return job->scheduler->prefix && !value_given(job, "--wrap") &&
           !(binary && g_ascii_tolower(*binary) == 'y');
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

/* Options after the script are its own, which is seldom what is meant. */
static void check_arguments(ScForeign *job, ScList words, guint script)
{
    for (guint i = script + 1; i < words.length && runs_a_script(job); i++) {
        const ScSource *word = words.items[i];
        const char *name = sc_strndup(job->arena, word->text, strcspn(word->text, "="));
        if (!sc_foreign_spec(job->scheduler, name) && strcmp(name, "--json") != 0)
            continue;
        sc_diag(&job->request->diags, SC_WARNING, SC_CODE_STRAY_WORD, sc_location_whole(word),
                "%s follows the script, so it is the script's own argument",
                sc_text_quote(job->arena, word->text))
            ->hint = "options go before the script";
        return;
    }
}

static gboolean finish(ScForeign *job, const ScSubmission *submission, GError **error)
{
    const char *const *environment = submission ? submission->environment : NULL;
    if (job->scheduler == &sc_slurm)
        sc_slurm_read_environment(job, environment);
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
    const char *job_file = value_given(job, "/jobfile");
    gboolean is_slip = command && sc_warn_of_pasted_dash(job, words.items[index]);
    check_arguments(job, words, index);
    if (command && !is_slip && value_given(job, "--wrap"))
        sc_diag(&request->diags, SC_ERROR, SC_CODE_CONFLICTING_OPTIONS,
                sc_location_whole(words.items[index]), "--wrap takes the place of a script")
            ->unsure = TRUE;
    if (job_file && !read_path(job, job_file, error))
        return FALSE;
    if (shown)
        sc_script_read(job, shown, "the script");
    else if (runs_a_script(job) && !is_slip && !request->diags.errors &&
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
