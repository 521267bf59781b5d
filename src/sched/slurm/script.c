#include "sched/slurm/script.h"

#include "base/error.h"
#include "base/text.h"
#include "request/words.h"
#include "sched/option_helpers.h"
#include "sched/slurm/slurm.h"

#include <string.h>

/* Text from a pipe may be a copy of only a part of the script, so its faults are only warnings. */
static ScDiag *report_file(ScForeign *job, const ScFileText *file, ScCode code, ScLocation location,
                           const char *fault)
{
    return sc_diag(&job->request->diags, file->is_regular ? SC_ERROR : SC_WARNING, code, location,
                   "sbatch refuses a script %s", fault);
}

static ScLocation whole_line(ScForeign *job, const char *name, const ScLine *line)
{
    const gsize most_shown = 200;
    return sc_location_in_line(job->arena, sc_strdup(job->arena, name), line, most_shown, 0,
                               MIN(line->length, most_shown));
}

static void check_first_line(ScForeign *job, const ScFileText *file, const char *name)
{
    ScLine first = sc_lines_start(file->text);
    sc_lines_next(&first);
    ScLine line = first;
    while (!g_str_has_prefix(line.text + strspn(line.text, " \t"), "#!") && sc_lines_next(&line))
        continue;
    gboolean is_elsewhere = g_str_has_prefix(line.text + strspn(line.text, " \t"), "#!");
    if (g_str_has_prefix(first.text, "#!") || (!is_elsewhere && !file->is_regular))
        return;
    report_file(job, file, SC_CODE_NO_INTERPRETER,
                whole_line(job, name, is_elsewhere ? &line : &first),
                "that does not begin with #! and the path of a shell")
        ->hint = is_elsewhere ? "remove all that comes before #!, even blanks and empty lines"
                              : "add #!/bin/bash as the first line";
}

void sc_slurm_check_file(ScForeign *job, const ScFileText *file, const char *name)
{
    const char *cure = sc_printf(job->arena, "dos2unix %s", sc_text_shell_word(job->arena, name));
    cure = strcmp(name, "stdin") == 0 ? "dos2unix" : cure;
    if (file->was_utf16) {
        report_file(job, file, SC_CODE_ENCODING, SC_NOWHERE,
                    sc_printf(job->arena, "that is saved as UTF-16; \"%s\" converts it", cure));
        return;
    }
    if (!file->text[strspn(file->text, SC_BLANKS)]) {
        if (file->is_regular)
            sc_diag(&job->request->diags, SC_ERROR, SC_CODE_NO_INTERPRETER, SC_NOWHERE,
                    "sbatch refuses %s, because it is empty; a script begins with #!/bin/bash",
                    name);
        return;
    }
    ScLine line = sc_lines_start(file->text);
    sc_lines_next(&line);
    if (line.text != file->text)
        report_file(job, file, SC_CODE_BYTE_ORDER_MARK, whole_line(job, name, &line),
                    "that begins with a byte-order mark, which editors do not show")
            ->hint = sc_printf(job->arena, "\"%s\" removes it", cure);
    check_first_line(job, file, name);
    const char *crlf = strstr(file->text, "\r\n");
    while (crlf && line.text + line.length < crlf && sc_lines_next(&line))
        continue;
    if (crlf)
        report_file(job, file, SC_CODE_LINE_ENDINGS, whole_line(job, name, &line),
                    "with Windows line endings (carriage returns)")
            ->hint = sc_printf(job->arena, "\"%s\" removes them", cure);
    else if (line.ends_in_cr)
        sc_diag(&job->request->diags, SC_WARNING, SC_CODE_LINE_ENDINGS, SC_NOWHERE,
                "the lines of %s end in carriage returns, so sbatch sees one long line and no "
                "directives; mac2unix converts them",
                name)
            ->reading = "the line endings of the script are converted";
}

/* A line that starts with "##" is disabled on purpose, so it is not a mistyped directive. */
gsize sc_slurm_prefix_length(const char *line, G_GNUC_UNUSED gboolean only_own)
{
    static const char *const keywords[] = {"SBATCH", "SBTACH", "SBACTH", "SBATH", "SBACH", "BATCH"};
    const char *after_old = g_str_has_prefix(line, "#SLURM") ? line + strlen("#SLURM") : "";
    if (sc_starts_with_dash(after_old + strspn(after_old, " \t")))
        return strlen("#SLURM");
    const char *word = line + strspn(line, " \t");
    gboolean marked = *word == '#' || *word == '$';
    word += marked;
    word += *word == '!';
    word += strspn(word, " \t");
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++) {
        gsize length = strlen(keywords[i]);
        /* "# sbatch -n 4 job.sh" is a reminder, and "sbatch ..." a command. */
        gboolean any_case = marked && word == line + 1;
        if ((any_case ? g_ascii_strncasecmp : strncmp)(word, keywords[i], length) != 0)
            continue;
        const char *rest = word + length + strspn(word + length, " \t");
        if (sc_starts_with_dash(rest) ||
            (g_str_has_prefix(line, "#SBATCH") && rest > word + length))
            return (gsize)(word + length - line);
    }
    return 0;
}

/* Appends the word at `at` to `word`, and returns what follows it. `*open` is set to a quote that
 * is not closed. Unlike in a shell, a backslash works inside both kinds of quotes, but does not
 * protect a blank. */
static const char *take_word(const char *at, GString *word, const char **open)
{
    for (gboolean escaped = FALSE; *at && (*open || !g_ascii_isspace(*at)); at++) {
        if (!escaped && !*open && *at == '#')
            break;
        if (!escaped && (*open ? *at == **open : *at == '"' || *at == '\''))
            *open = *open ? NULL : at;
        else if (escaped || *at != '\\')
            g_string_append_c(word, *at);
        escaped = !escaped && *at == '\\';
    }
    return at;
}

/* An empty word ends the line. That is why a comment, or a backslash at the end, does no harm. */
ScList sc_slurm_split_directive(ScForeign *job, const ScSource *line)
{
    ScList words = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    const char *counted = line->text;
    ScSource word = *line;
    for (const char *at = line->text;; g_string_truncate(text, 0)) {
        at += strspn(at, SC_BLANKS);
        for (const char *start = at + (*at == '"' || *at == '\''); counted < start; counted++)
            word.indent += (*counted & 0xC0) != 0x80;
        const char *open = NULL;
        at = take_word(at, text, &open);
        if (open) {
            gsize offset = (gsize)(open - line->text);
            sc_diag(&job->request->diags, SC_ERROR, SC_CODE_UNCLOSED_QUOTE,
                    sc_location(line, offset, offset + 1), "this quote is not closed");
            return (ScList){0};
        }
        if (!text->len)
            return words;
        word.text = sc_strndup(job->arena, text->str, text->len);
        sc_list_add(job->arena, &words, SC_COPY(job->arena, ScSource, &word));
    }
}

static void add_as(ScForeign *job, const char *name, ScSource value, const char *text)
{
    value.text = text;
    value.option = name;
    sc_foreign_add(job, sc_foreign_spec(&sc_slurm, name), value, SC_FROM_OPTION_FILE);
}

static ScDiag *report_other(ScForeign *job, ScSeverity severity, const ScSource *word,
                            const char *prefix, const char *effect)
{
    ScDiag *diag =
        sc_diag(&job->request->diags, severity, SC_CODE_LOOSE_DIRECTIVE, sc_location_whole(word),
                "sbatch reads %s lines too, %s", prefix, effect);
    diag->hint = "--ignore-pbs makes it ignore them";
    return diag;
}

static void read_bsub_words(ScForeign *job, ScList words)
{
    /* The options that sbatch accepts, each with its own option if slotcalc counts it. */
    static const char *const accepted[][2] = {{"-n", "--ntasks"}, {"-q", "--partition"},
                                              {"-W", "--time"},   {"-x", "--exclusive"},
                                              {"-m", ""},         {"-M", ""},
                                              {"-c", ""},         {"-cwd", ""},
                                              {"-e", ""},         {"-o", ""},
                                              {"-J", ""},         {NULL, NULL}};
    for (guint i = 0; i < words.length; i++) {
        const ScSource *word = words.items[i];
        const ScOptionSpec *spec = sc_option_match(word->text);
        const char *own = spec ? sc_text_lookup(accepted, spec->name, NULL) : NULL;
        if (!own) {
            const char *quoted = sc_text_quote(job->arena, word->text);
            report_other(job, SC_ERROR, word, "#BSUB",
                         sc_printf(job->arena, "and refuses %s", quoted))
                ->unsure = TRUE;
            return;
        }
        ScSource value = *word;
        value.text += strlen(spec->name);
        if (sc_option_takes_next(word->text) && i + 1 < words.length)
            value = *(const ScSource *)words.items[++i];
        const char *text =
            strcmp(spec->name, "-n") == 0 ? sc_text_after_last(value.text, ',') : value.text;
        report_other(job, SC_WARNING, word, "#BSUB",
                     *own ? sc_printf(job->arena, "and takes this as %s",
                                      sc_foreign_text(job->arena, &sc_slurm, own, text))
                          : "but slotcalc counts only their -n, -q, -W and -x");
        if (*own)
            add_as(job, own, value, text);
    }
}

/* Reads "nodes=2:ppn=4" or "walltime=1:00:00". FALSE for any other resource. */
static gboolean read_pbs_resource(ScForeign *job, const ScSource *value, const char *resource)
{
    if (g_str_has_prefix(resource, "walltime=")) {
        add_as(job, "--time", *value, resource + strlen("walltime="));
        return TRUE;
    }
    const char *at = g_str_has_prefix(resource, "nodes=") ? resource + strlen("nodes=") : "";
    gint64 nodes = 0;
    gint64 per_node = 0;
    if (sc_count_scan(&at, &nodes) != SC_COUNT_OK ||
        (*at &&
         !(g_str_has_prefix(at, ":ppn=") && sc_count_parse(at + strlen(":ppn="), &per_node))))
        return FALSE;
    add_as(job, "--nodes", *value, sc_printf(job->arena, SC_COUNT, nodes));
    if (per_node)
        add_as(job, "--ntasks", *value, sc_printf(job->arena, SC_COUNT, nodes * per_node));
    return TRUE;
}

static void read_pbs_words(ScForeign *job, ScList words)
{
    gboolean all_counted = TRUE;
    for (guint i = 0; i < words.length; i++) {
        const ScSource *word = words.items[i];
        gboolean is_queue = g_str_has_prefix(word->text, "-q");
        if (!is_queue && !g_str_has_prefix(word->text, "-l"))
            continue;
        const char *text = word->text + strlen("-l");
        if (!*text && i + 1 < words.length)
            text = ((const ScSource *)words.items[++i])->text;
        if (is_queue)
            add_as(job, "--partition", *word, text);
        ScList resources = sc_text_split(job->arena, is_queue ? "" : text, ",");
        SC_EACH (const char, resource, resources)
            all_counted &= read_pbs_resource(job, word, resource);
    }
    job->unsized |= !all_counted;
    if (words.length)
        report_other(job, SC_WARNING, sc_list_first(words), "#PBS",
                     all_counted ? "and they override the #SBATCH lines"
                                 : "but of their -l slotcalc counts only nodes, ppn and walltime");
}

/* sbatch reads these after its own directives, and stops only after a hundred lines of commands. */
void sc_slurm_read_other_directives(ScForeign *job, const char *text, const char *name)
{
    const guint most_commands = 100;
    guint commands = 0;
    gsize bytes = 0;
    if (sc_peek(job, "--ignore-pbs"))
        return;
    for (ScLine line = sc_lines_start(text); commands <= most_commands && sc_lines_next(&line);) {
        gboolean is_bsub = g_str_has_prefix(line.text, "#BSUB");
        commands += line.length && *line.text != '#';
        if (!is_bsub && !g_str_has_prefix(line.text, "#PBS"))
            continue;
        bytes += line.length;
        if (bytes > SC_MAX_LINE_BYTES) {
            sc_fail(&job->error, SC_FAILURE_LIMIT,
                    "%s: the #BSUB and #PBS lines are past slotcalc's limit of 1 MiB", name);
            return;
        }
        guint indent = (guint)strlen(is_bsub ? "#BSUB" : "#PBS");
        const ScSource *source = SC_MAKE(
            job->arena, ScSource, sc_strndup(job->arena, line.text + indent, line.length - indent),
            .file = name, .line = line.number, .indent = indent);
        (is_bsub ? read_bsub_words : read_pbs_words)(job, sc_slurm_split_directive(job, source));
    }
}
