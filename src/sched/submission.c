#include "sched/submission.h"

#include "base/error.h"
#include "base/text.h"
#include "request/directives.h"
#include "request/words.h"
#include "sched/option_helpers.h"
#include "sched/schedulers.h"

#include <string.h>

typedef struct {
    ScForeign *job;
    const char *name, *prefix;
    ScList words; /* ScSource: all lines form one list */
    ScLine pbs_line;
    gint64 first_command;
    gboolean warned_of_other;
} Script;

static ScLocation location_in(Script *script, const ScLine *line, gsize end)
{
    return sc_location_in_line(script->job->arena, script->name, line, SC_LINE_START_BYTES, 0, end);
}

static ScDiag *warn_ignored(Script *script, const ScLine *line, gsize prefix_end, const char *why)
{
    ScDiag *diag =
        sc_diag(&script->job->request->diags, SC_WARNING, SC_CODE_IGNORED_DIRECTIVE, SC_NOWHERE,
                "%s ignores this line, since %s", script->job->scheduler->command, why);
    if (!diag->overflow)
        diag->location = location_in(script, line, prefix_end);
    return diag;
}

static void cut_comment(const ScScheduler *scheduler, char *text)
{
    for (char quote = '\0'; *text; text++) {
        if (*text == '#' && (!quote || scheduler->comments_in_quotes))
            break;
        if (*text == '\\' && text[1])
            text++;
        else if (*text == quote)
            quote = '\0';
        else if (!quote && strchr("\"'", *text))
            quote = *text;
    }
    *text = '\0';
}

static ScList words_after(Script *script, const ScLine *line, gsize prefix_end)
{
    ScForeign *job = script->job;
    char *text = sc_strndup(job->arena, line->text + prefix_end, line->length - prefix_end);
    const ScSource *source = SC_MAKE(job->arena, ScSource, .text = text, .file = script->name,
                                     .line = line->number, .indent = (guint)prefix_end);
    if (job->scheduler->split_directive)
        return job->scheduler->split_directive(job, source);
    cut_comment(job->scheduler, text);
    return sc_words_split(job->request, source);
}

static void read_directive(Script *script, const ScLine *line, gsize prefix_end)
{
    ScForeign *job = script->job;
    if (!job->directive.source)
        job->directive = location_in(script, line, prefix_end);
    ScList words = words_after(script, line, prefix_end);
    SC_ADD(job->arena, &job->directives, ScSource, sc_strndup(job->arena, line->text, line->length),
           .file = script->name, .line = line->number);
    SC_EACH (const ScSource, word, words) {
        if (!job->scheduler->split_directive && sc_warn_of_pasted_dash(job, word))
            return;
        sc_list_add(job->arena, &script->words, word);
    }
}

static gsize sure_prefix_length(const ScScheduler *scheduler, const char *line)
{
    for (const char *const *prefix = scheduler->sure_prefixes; prefix && *prefix; prefix++) {
        if (g_str_has_prefix(line, *prefix))
            return strlen(*prefix);
    }
    return 0;
}

static gboolean is_directive(const Script *script, const char *line, gsize prefix_end)
{
    return g_str_has_prefix(line, script->prefix) &&
           (prefix_end == strlen(script->prefix) ||
            strcmp(script->prefix, script->job->scheduler->prefix) != 0);
}

static void read_line(Script *script, const ScLine *line)
{
    ScForeign *job = script->job;
    const ScScheduler *scheduler = job->scheduler;
    g_autofree char *text = g_strndup(line->text, MIN(line->length, SC_LINE_START_BYTES));
    gsize prefix_end = scheduler->prefix_length(text, FALSE);
    const ScScheduler *other = prefix_end ? NULL : sc_directive_scheduler(text);
    gboolean is_read = !scheduler->stops_at_command || !script->first_command;
    if (is_read && sure_prefix_length(scheduler, text)) {
        read_directive(script, line, sure_prefix_length(scheduler, text));
    } else if (prefix_end && !is_read) {
        warn_ignored(script, line, prefix_end,
                     sc_printf(job->arena, "it follows the first command, in line " SC_COUNT,
                               script->first_command))
            ->hint = "move it above that command";
    } else if (is_directive(script, text, prefix_end)) {
        read_directive(script, line, strlen(script->prefix));
    } else if (prefix_end) {
        const char *why =
            sc_printf(job->arena, "a directive starts with exactly %s", script->prefix);
        const char *fix =
            sc_printf(job->arena, text[prefix_end] == '-' ? "%s " : "%s", script->prefix);
        sc_diag_replace(&job->request->diags, warn_ignored(script, line, prefix_end, why), fix);
    } else if (other && !script->warned_of_other) {
        script->warned_of_other = TRUE;
        warn_ignored(script, line, strcspn(text, " \t"),
                     sc_printf(job->arena, "it is for %s", other->name));
    } else if (is_read && g_str_has_prefix(text, "#PBS -")) {
        script->pbs_line = script->pbs_line.number ? script->pbs_line : *line;
    }
    char first = text[strspn(text, SC_BLANKS)];
    if (first && first != '#' && !script->first_command)
        script->first_command = line->number;
}

static void refuse_stray_word(ScForeign *job, ScList words, guint index)
{
    const ScSource *word = words.items[index];
    const ScSource *before = index ? words.items[index - 1] : NULL;
    const ScForeignSpec *spec = before ? sc_foreign_spec(job->scheduler, before->text) : NULL;
    ScDiag *diag =
        sc_request_error(job->request, SC_CODE_STRAY_WORD, word, "%s belongs to no option",
                         sc_text_quote(job->arena, word->text));
    diag->unsure = !job->scheduler->refuses_stray_words;
    if (strcmp(sc_text_plain(job->arena, word->text), word->text) != 0)
        diag->hint = "it has a character from a word processor or a web page; type it again";
    else if (spec && (spec->flags & SC_MAY_TAKE_VALUE))
        diag->hint = sc_printf(job->arena, "write %s",
                               sc_foreign_text(job->arena, job->scheduler, spec->name, word->text));
    else
        diag->hint = "remove the blank before it, quote the whole value, or start a comment with #";
}

/* Adds the options of the script `text`, which is called `name` in messages. */
static void read_directives(ScForeign *job, const char *text, const char *name)
{
    job->component = 0;
    const ScForeignOption *own_prefix = sc_peek(job, job->scheduler->prefix_option);
    Script script = {job, sc_strdup(job->arena, name),
                     .prefix = own_prefix ? own_prefix->value.text : job->scheduler->prefix};
    if (!script.prefix || !*script.prefix)
        return;
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        if (line.length <= SC_MAX_LINE_BYTES || *line.text != '#')
            read_line(&script, &line);
        if ((line.length > SC_MAX_LINE_BYTES && *line.text == '#') ||
            script.words.length + job->options.length > SC_MAX_OPTION_WORDS) {
            sc_fail(&job->error, SC_FAILURE_LIMIT,
                    "%s: the directives are past slotcalc's limit of %d words, or 1 MiB a line",
                    name, SC_MAX_OPTION_WORDS);
            return;
        }
    }
    if (script.pbs_line.number && !script.words.length && !job->scheduler->read_other_directives)
        sc_warn_of_pbs(job, location_in(&script, &script.pbs_line, strlen("#PBS")));
    guint taken = job->scheduler->read_words(job, script.words, SC_FROM_SCRIPT);
    if (taken < script.words.length)
        refuse_stray_word(job, script.words, taken);
    job->component = 0;
    if (job->scheduler->read_other_directives)
        job->scheduler->read_other_directives(job, text, script.name);
}

/* For a scheduler that is not known to refuse any of these. */
static void note_file_format(ScForeign *job, const ScFileText *file, const char *name)
{
    ScLine line = sc_lines_start(file->text);
    gboolean has_line = sc_lines_next(&line);
    if (file->was_utf16)
        sc_warn_of_utf16(job->request, job->scheduler->command, name);
    if (has_line && line.ends_in_cr)
        sc_note_carriage_returns(job->request, name);
    else if (has_line && line.text != file->text)
        sc_diag(&job->request->diags, SC_NOTE, SC_CODE_BYTE_ORDER_MARK, SC_NOWHERE,
                "%s has a byte-order mark, which can make it fail; dos2unix removes it", name);
}

static void read_text(ScForeign *job, const ScFileText *file, const char *name)
{
    const ScScheduler *scheduler = job->scheduler;
    if (scheduler->read_job_file) {
        scheduler->read_job_file(job, file->text, name);
        return;
    }
    (scheduler->check_file ? scheduler->check_file : note_file_format)(job, file, name);
    read_directives(job, file->text, name);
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
        sc_request_error(request, SC_CODE_CONFLICTING_OPTIONS, words.items[index],
                         "%s cannot be used together with a script", scheduler->command_option)
            ->unsure = TRUE;
    if (job_file && !read_path(job, job_file->value.text, error))
        return FALSE;
    if (shown)
        read_directives(job, shown, "the script");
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
