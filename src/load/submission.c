#include "load/submission.h"

#include "base/error.h"
#include "base/text.h"
#include "read/submission/option_files.h"
#include "request/directives.h"
#include "request/misplaced.h"
#include "request/words.h"
#include "sched/schedulers.h"
#include "sched/submission.h"

#include <string.h>
#include <sys/stat.h>

/* Returns the other scheduler that a script is for. NULL if it is for LSF, or if the command line
 * already shows that the request is for bsub. */
static const ScScheduler *other_scheduler(const ScRequest *request, const ScFileText *script,
                                          const ScSubmission *submission)
{
    return submission->named_bsub || request->given.length || request->diags.errors
               ? NULL
               : sc_scheduler_of_text(script->text);
}

static gboolean read_script(ScRequest *request, const ScFileText *script, const char *name,
                            const ScSubmission *submission, GError **error)
{
    const ScScheduler *other = other_scheduler(request, script, submission);
    if (other)
        return sc_read_foreign_file(request, other, script, name, submission, error);
    if (script->was_utf16)
        sc_warn_of_utf16(request, "bsub", name);
    if (!sc_directives_read(request, script->text, name, error))
        return FALSE;
    sc_warn_of_misplaced_options(request, script->text, name);
    return TRUE;
}

/* A command that is a job script is read as one, since that is what its author means to check. */
static gboolean read_command_file(ScRequest *request, const char *path,
                                  const ScSubmission *submission, GError **error)
{
    ScFileText script = {0};
    if (!sc_file_is_text(path))
        return TRUE;
    if (!sc_file_read(path, &script, error))
        return FALSE;
    g_autofree char *text = script.text;
    gboolean is_foreign = other_scheduler(request, &script, submission) != NULL;
    if (!is_foreign && !sc_directives_present(text, FALSE) && !sc_script_hides_directives(text)) {
        sc_warn_of_misplaced_options(request, text, path);
        return TRUE;
    }
    if (!is_foreign)
        sc_diag(&request->diags, SC_NOTE, SC_CODE_SCRIPT_AS_COMMAND, SC_NOWHERE,
                "submit this with \"bsub < %s\"; without the \"<\", bsub reads #BSUB lines only "
                "where LSB_BSUB_PARSE_SCRIPT=Y",
                sc_text_shell_word(request->arena, path));
    return read_script(request, &script, path, submission, error);
}

static gboolean read_supplied_script(ScRequest *request, const char *command,
                                     const ScSubmission *submission, GError **error)
{
    ScFileText script = {0};
    if (submission->supply_script &&
        !submission->supply_script(request, command, &script, submission->data, error))
        return FALSE;
    g_autofree char *text = script.text;
    return !text || read_script(request, &script, request->file ? request->file : "stdin",
                                submission, error);
}

/* Other schedulers' commands for interactive jobs are not read, but their batch commands are. */
static void warn_of_launcher(ScRequest *request, const ScSource *command)
{
    static const char *const launchers[][2] = {
        {"srun", "sbatch"}, {"salloc", "sbatch"}, {"qrsh", "qsub"}, {"qlogin", "qsub"}};
    for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++) {
        if (strcmp(launchers[i][0], command->text) == 0)
            sc_diag(&request->diags, SC_WARNING, SC_CODE_STRAY_WORD, sc_location_whole(command),
                    "this is taken as the command of an LSF job, and its options are not read")
                ->hint =
                sc_printf(request->arena, "write %s instead, and slotcalc will read the options",
                          launchers[i][1]);
    }
}

static gboolean read_words(ScRequest *request, ScList words, const ScSubmission *submission,
                           GError **error)
{
    if (words.length > SC_MAX_OPTION_WORDS)
        return sc_fail(error, SC_FAILURE_LIMIT, "the request is past slotcalc's limit of %d words",
                       SC_MAX_OPTION_WORDS);
    guint index = sc_words_read_options(request, words, SC_FROM_COMMAND_LINE);
    const char *command = NULL;
    if (index < words.length) {
        command = ((const ScSource *)words.items[index])->text;
        sc_words_check_command(request, words, index);
        if (index == 0 && !submission->named_bsub)
            warn_of_launcher(request, words.items[0]);
    }
    const char *json = sc_request_value(request, "-json");
    const char *json_command = NULL;
    if (json && !sc_read_json_options(request, json, &json_command, error))
        return FALSE;
    command = command ? command : json_command;
    if (!request->line && !read_supplied_script(request, command, submission, error))
        return FALSE;
    /* In a pack, bsub takes a script for a plain command. */
    guint given = request->given.length;
    if (command && !request->line && strcmp(command, "-") != 0 &&
        !read_command_file(request, command, submission, error))
        return FALSE;
    if (index < words.length)
        sc_words_check_arguments(request, words, index + 1,
                                 request->foreign || request->given.length > given ||
                                     g_strcmp0(command, "-") == 0);
    if (request->foreign)
        return TRUE;
    const char *late_json = json ? NULL : sc_request_value(request, "-json");
    if (late_json && !sc_read_json_options(request, late_json, &json_command, error))
        return FALSE;
    const ScOption *hostfile = sc_request_find(request, "-hostfile");
    if (hostfile && !sc_read_hostfile(request, &hostfile->value, error))
        return FALSE;
    sc_request_add_defaults(request, submission->environment);
    return sc_request_finalize(request, error);
}

static ScList words_of(ScArena *arena, const char *const *arguments)
{
    ScList words = {0};
    for (; *arguments; arguments++)
        SC_ADD(arena, &words, ScSource, .text = sc_strdup(arena, *arguments));
    return words;
}

ScRequest *sc_read_arguments(const char *const *arguments, const ScSubmission *submission,
                             GError **error)
{
    g_autoptr(ScRequest) request = sc_request_new();
    guint skipped = 0;
    const ScScheduler *other =
        submission->named_bsub ? NULL : sc_scheduler_named(arguments, &skipped);
    ScList words = words_of(request->arena, arguments + (other ? skipped : 0));
    gboolean read = other ? sc_read_foreign_words(request, other, words, NULL, submission, error)
                          : read_words(request, words, submission, error);
    return read ? g_steal_pointer(&request) : NULL;
}

static gboolean supply_copy(ScRequest *request G_GNUC_UNUSED, const char *command G_GNUC_UNUSED,
                            ScFileText *script, void *data, GError **error G_GNUC_UNUSED)
{
    const ScFileText *original = data;
    *script = (ScFileText){g_strdup(original->text), original->was_utf16, original->is_regular};
    return TRUE;
}

ScRequest *sc_read_script(const char *const *options, const ScFileText *script, const char *name,
                          const ScSubmission *submission, GError **error)
{
    g_autoptr(ScRequest) request = sc_request_new();
    request->file = sc_strdup(request->arena, name);
    ScSubmission with_script = *submission;
    with_script.supply_script = supply_copy;
    with_script.data = (void *)script;
    if (!read_words(request, words_of(request->arena, options), &with_script, error))
        return NULL;
    /* Among many files, one that is no job script would otherwise be counted as a job that fits. */
    if (!*options && !request->foreign && !request->size_unknown &&
        !sc_directives_present(script->text, FALSE))
        sc_diag(&request->diags, SC_WARNING, SC_CODE_NO_DIRECTIVES, SC_NOWHERE,
                "the file has no #BSUB line, so it was checked as a job without options");
    return g_steal_pointer(&request);
}

ScRequest *sc_read_pack_line(const char *line, const char *file, gint64 number,
                             const ScSubmission *submission, GError **error)
{
    char first = line[strspn(line, SC_BLANKS)];
    if (!first || first == '#')
        return NULL;
    g_autoptr(ScRequest) request = sc_request_new();
    request->file = sc_strdup(request->arena, file);
    request->line = number;
    ScSource *source = SC_MAKE(request->arena, ScSource, .text = sc_strdup(request->arena, line),
                               .file = request->file, .line = number);
    return read_words(request, sc_words_split(request, source), submission, error)
               ? g_steal_pointer(&request)
               : NULL;
}

gboolean sc_is_job_script(const char *path)
{
    const off_t most_bytes = 1 << 20;
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size > most_bytes || !sc_file_is_text(path))
        return FALSE;
    g_autofree char *text = sc_file_text(path, NULL);
    return text && (sc_directives_present(text, TRUE) || sc_scheduler_of_text(text));
}
