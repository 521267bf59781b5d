#include "sched/script.h"

#include "base/error.h"
#include "base/lines.h"
#include "base/text.h"
#include "request/words.h"
#include "sched/option_helpers.h"
#include "sched/slurm/slurm.h"

#include <string.h>

enum { LONGEST_EXAMINED = 200 };

typedef struct {
    ScForeign *job;
    const char *name, *prefix;
    ScList words; /* ScSource: all lines form one list */
    ScLine pbs_line;
    gint64 first_command;
    gboolean told_of_other;
} Script;

static gboolean starts_with_dash(const char *text)
{
    gsize length = 0;
    const char *plain = sc_text_typographic(text, &length);
    return *(plain ? plain : text) == '-';
}

/* Each of these two gives the length of what stands for the prefix in a line that is, or was meant
 * as, a directive; else 0. A doubled "#" disables a line on purpose. */

static gsize slurm_opening(const char *line)
{
    static const char *const keywords[] = {"SBATCH", "SBTACH", "SBACTH", "SBATH", "SBACH", "BATCH"};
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
        if (starts_with_dash(rest) || (g_str_has_prefix(line, "#SBATCH") && rest > word + length))
            return (gsize)(word + length - line);
    }
    return 0;
}

/* Tells "# -pe smp 4" from a comment that explains an option. */
static gboolean is_lone_qsub_option(const char *text)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScList words = sc_text_split(arena, sc_strndup(arena, text, strcspn(text, "#")), SC_BLANKS);
    const char *name = sc_list_first(words);
    const char *last = sc_list_last(words);
    if (g_strcmp0(name, "-pe") == 0)
        return words.length == 3 && strchr(G_CSET_DIGITS "-", *last);
    if (g_strcmp0(name, "-l") == 0)
        return words.length == 2 && strchr(last, '=');
    const ScForeignSpec *spec =
        name && words.length <= 2 ? sc_foreign_spec(&sc_grid_engine, name) : NULL;
    return spec && words.length == 1U + (spec->flags & SC_TAKES_VALUE);
}

static gsize grid_engine_opening(const char *line)
{
    const char *end = line + strspn(line, " \t");
    gboolean has_hash = *end == '#';
    end += has_hash;
    const char *dollar = end + strspn(end, " \t");
    end = *dollar == '$' ? dollar + 1 : end;
    const char *rest = end + strspn(end, " \t");
    if (!starts_with_dash(rest) || (!has_hash && *dollar != '$'))
        return 0;
    return (has_hash && *dollar == '$') || is_lone_qsub_option(rest) ? (gsize)(end - line) : 0;
}

static gsize opening_for(const ScScheduler *scheduler, const char *line)
{
    return scheduler == &sc_slurm ? slurm_opening(line) : grid_engine_opening(line);
}

const ScScheduler *sc_directive_scheduler(const char *line)
{
    if (slurm_opening(line))
        return &sc_slurm;
    /* Without its "$" only -pe shows whom a line was for: other schedulers have the rest. */
    gsize opening = grid_engine_opening(line);
    return opening && (line[opening - 1] == '$' || strstr(line, "-pe")) ? &sc_grid_engine : NULL;
}

static char *start_of(const ScLine *line, char buffer[LONGEST_EXAMINED])
{
    gsize length = MIN(line->length, LONGEST_EXAMINED - 1);
    buffer[length] = '\0';
    return memcpy(buffer, line->text, length);
}

const ScScheduler *sc_script_scheduler(const char *text)
{
    gint64 slurm = 0;
    gint64 grid_engine = 0;
    char start[LONGEST_EXAMINED];
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        const ScScheduler *scheduler = sc_directive_scheduler(start_of(&line, start));
        slurm += scheduler == &sc_slurm;
        grid_engine += scheduler == &sc_grid_engine;
    }
    return grid_engine > slurm ? &sc_grid_engine : slurm ? &sc_slurm : NULL;
}

static ScLocation location_in(Script *script, const ScLine *line, gsize end)
{
    ScArena *arena = script->job->arena;
    ScSource source = {.text = sc_strndup(arena, line->text, MIN(line->length, LONGEST_EXAMINED)),
                       .file = script->name,
                       .line = line->number};
    return sc_location(SC_COPY(arena, ScSource, &source), 0, MIN(end, strlen(source.text)));
}

static ScDiag *warn_ignored(Script *script, const ScLine *line, gsize opening, const char *why)
{
    ScDiag *diag =
        sc_diag(&script->job->request->diags, SC_WARNING, SC_CODE_IGNORED_DIRECTIVE, SC_NOWHERE,
                "%s ignores this line, since %s", script->job->scheduler->command, why);
    if (!diag->overflow)
        diag->location = location_in(script, line, opening);
    return diag;
}

/* In Grid Engine a "#" ends the line even inside quotes. */
static void cut_comment(const ScScheduler *scheduler, char *text)
{
    for (char quote = '\0'; *text; text++) {
        if (*text == '#' && (!quote || scheduler == &sc_grid_engine)) {
            *text = '\0';
            return;
        }
        if (*text == '\\' && text[1])
            text++;
        else if (*text == quote)
            quote = '\0';
        else if (!quote && strchr("\"'", *text))
            quote = *text;
    }
}

static ScList words_after(Script *script, const ScLine *line, gsize opening)
{
    ScForeign *job = script->job;
    char *text = sc_strndup(job->arena, line->text + opening, line->length - opening);
    cut_comment(job->scheduler, text);
    ScSource source = {
        .text = text, .file = script->name, .line = line->number, .indent = (guint)opening};
    return sc_words_split(job->request, SC_COPY(job->arena, ScSource, &source));
}

static void read_directive(Script *script, const ScLine *line)
{
    ScForeign *job = script->job;
    if (!job->directive.source)
        job->directive = location_in(script, line, strlen(script->prefix));
    ScList words = words_after(script, line, strlen(script->prefix));
    SC_EACH (const ScSource, word, words) {
        if (sc_warn_of_pasted_dash(job, word))
            return;
        sc_list_add(job->arena, &script->words, word);
    }
}

static gboolean is_directive(const Script *script, const char *line, gsize opening)
{
    return g_str_has_prefix(line, script->prefix) &&
           (opening == strlen(script->prefix) ||
            strcmp(script->prefix, script->job->scheduler->prefix) != 0);
}

static void read_line(Script *script, const ScLine *line)
{
    ScForeign *job = script->job;
    const ScScheduler *scheduler = job->scheduler;
    char start[LONGEST_EXAMINED];
    const char *text = start_of(line, start);
    gsize opening = opening_for(scheduler, text);
    const ScScheduler *other = opening ? NULL : sc_directive_scheduler(text);
    gboolean in_reach = scheduler != &sc_slurm || !script->first_command;
    if (opening && !in_reach) {
        warn_ignored(script, line, opening,
                     sc_printf(job->arena, "it follows the first command, in line " SC_COUNT,
                               script->first_command))
            ->hint = "move it up";
    } else if (is_directive(script, text, opening)) {
        read_directive(script, line);
    } else if (opening) {
        ScDiag *diag = warn_ignored(
            script, line, opening,
            sc_printf(job->arena, "a directive starts with exactly %s", script->prefix));
        sc_diag_replace(
            &job->request->diags, diag,
            sc_printf(job->arena, "%s%s", script->prefix, text[opening] == '-' ? " " : ""));
    } else if (other && !script->told_of_other) {
        script->told_of_other = TRUE;
        warn_ignored(script, line, strcspn(text, " \t"),
                     sc_printf(job->arena, "it is for %s", other->name));
    } else if (in_reach && g_str_has_prefix(text, "#PBS -")) {
        script->pbs_line = script->pbs_line.number ? script->pbs_line : *line;
    } else if (scheduler == &sc_slurm && in_reach && g_str_has_prefix(text, "#BSUB")) {
        sc_slurm_read_bsub_words(job, words_after(script, line, strlen("#BSUB")));
    }
    char first = text[strspn(text, SC_BLANKS)];
    if (first && first != '#' && !script->first_command)
        script->first_command = line->number;
}

void sc_script_read(ScForeign *job, const char *text, const char *name)
{
    job->component = 0;
    const ScForeignOption *own_prefix = sc_peek(job, "-C");
    Script script = {.job = job,
                     .name = sc_strdup(job->arena, name),
                     .prefix = own_prefix ? own_prefix->value.text : job->scheduler->prefix};
    for (ScLine line = sc_lines_start(text); *script.prefix && sc_lines_next(&line);) {
        if (line.number == 1 && (line.ends_in_cr || line.text != text))
            sc_diag(&job->request->diags, SC_NOTE,
                    line.ends_in_cr ? SC_CODE_LINE_ENDINGS : SC_CODE_BYTE_ORDER_MARK, SC_NOWHERE,
                    "%s has %s, on which %s or the shell will stumble; dos2unix mends that", name,
                    line.ends_in_cr ? "carriage returns" : "a byte-order mark",
                    job->scheduler->command);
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
    if (script.pbs_line.number && !script.words.length)
        sc_warn_of_pbs(job, location_in(&script, &script.pbs_line, strlen("#PBS")));
    else if (script.pbs_line.number && job->scheduler == &sc_slurm)
        sc_diag(&job->request->diags, SC_WARNING, SC_CODE_LOOSE_DIRECTIVE,
                location_in(&script, &script.pbs_line, strlen("#PBS")),
                "sbatch reads #PBS lines too, but slotcalc does not count them")
            ->hint = "--ignore-pbs stops that";
    guint taken = job->scheduler->read_words(job, script.words, SC_FROM_SCRIPT);
    if (taken < script.words.length) {
        const ScSource *word = script.words.items[taken];
        sc_diag(&job->request->diags, SC_ERROR, SC_CODE_STRAY_WORD, sc_location_whole(word),
                "%s belongs to no option", sc_text_quote(job->arena, word->text))
            ->unsure = job->scheduler != &sc_slurm;
    }
}
