#include "request/directives.h"

#include "base/error.h"
#include "base/text.h"
#include "request/words.h"

#include <string.h>

enum { KEYWORD_LENGTH = 4, LONGEST_SHOWN = 1000 };

typedef enum { NO_DIRECTIVE, DIRECTIVE, NO_DASH, MISSPELT } LineKind;

typedef struct {
    ScRequest *request;
    const char *name;
    ScLine line;
    gsize at;       /* the next byte of the line */
    guint column;   /* characters before it */
    ScList words;   /* ScSource: all lines form one list */
    gsize bytes;    /* of those words */
    ScLine foreign; /* the first directive for another scheduler */
    gboolean after_command, after_here_document;
} Script;

static gsize skip_blanks(const ScLine *line, gsize at)
{
    while (at < line->length && (line->text[at] == ' ' || line->text[at] == '\t'))
        at++;
    return at;
}

/* Tells what kind of line this is. Sets `*keyword_end` to where "BSUB" ends, or should end. */
static LineKind classify(const ScLine *line, gsize *keyword_end)
{
    static const char *const typos[] = {"BSUB", "BUSB", "BSBU", "SBUB"};
    gsize hash = skip_blanks(line, 0);
    gboolean has_hash = line->text[hash] == '#';
    gsize start = skip_blanks(line, hash + (gsize)has_hash);
    gsize after = *keyword_end = start + KEYWORD_LENGTH;
    if (after >= line->length)
        return NO_DIRECTIVE;
    const char *word = line->text + start;
    gsize next = skip_blanks(line, after);
    gboolean dashed = line->text[next] == '-';
    gboolean tight = start == hash + (gsize)has_hash;
    if (has_hash && strncmp(word, "BSUB", KEYWORD_LENGTH) == 0) {
        if (dashed)
            return DIRECTIVE;
        gboolean has_text = next < line->length && line->text[next] != '#';
        return tight && has_text && !g_ascii_isalnum(line->text[after]) ? NO_DASH : NO_DIRECTIVE;
    }
    /* "#bsub -q long < job.sh" is a reminder, and "bsub -n 4 ..." a command. */
    if (!dashed || !tight || memchr(line->text, '<', line->length))
        return NO_DIRECTIVE;
    for (gsize i = 0; i < G_N_ELEMENTS(typos); i++) {
        if ((has_hash ? g_ascii_strncasecmp : strncmp)(word, typos[i], KEYWORD_LENGTH) == 0)
            return MISSPELT;
    }
    return NO_DIRECTIVE;
}

static gboolean is_foreign(const ScLine *line)
{
    return strncmp(line->text, "#SBATCH ", 8) == 0 || strncmp(line->text, "#PBS -", 6) == 0 ||
           strncmp(line->text, "#$ -", 4) == 0;
}

gboolean sc_directives_present(const char *script, gboolean only_valid)
{
    for (ScLine line = sc_lines_start(script); sc_lines_next(&line);) {
        LineKind kind = classify(&line, &(gsize){0});
        if (only_valid ? kind == DIRECTIVE : kind != NO_DIRECTIVE || is_foreign(&line))
            return TRUE;
    }
    return FALSE;
}

void sc_warn_of_utf16(ScRequest *request, const char *command, const char *name)
{
    sc_diag(&request->diags, SC_WARNING, SC_CODE_ENCODING, SC_NOWHERE,
            "%s is saved as UTF-16, which neither %s nor a shell can read; save it as UTF-8", name,
            command)
        ->reading = "the script is saved again as UTF-8";
}

void sc_note_carriage_returns(ScRequest *request, const char *name)
{
    sc_diag(&request->diags, SC_NOTE, SC_CODE_LINE_ENDINGS, SC_NOWHERE,
            "%s has Windows line endings (carriage returns), which can make it fail; dos2unix "
            "removes them",
            name);
}

static ScDiag *add_diag(Script *script, ScSeverity severity, ScCode code, gsize start, gsize end,
                        const char *message)
{
    ScDiag *diag = sc_diag(&script->request->diags, severity, code, SC_NOWHERE, "%s", message);
    if (!diag->overflow)
        diag->location = sc_location_in_line(script->request->arena, script->name, &script->line,
                                             end + LONGEST_SHOWN, start, end);
    return diag;
}

static void advance(Script *script)
{
    script->column += (script->line.text[script->at++] & 0xC0) != 0x80;
}

static void report_swallowed(Script *script)
{
    gsize keyword_end = 0;
    if (classify(&script->line, &keyword_end) != DIRECTIVE)
        return;
    ScDiag *diag =
        add_diag(script, SC_WARNING, SC_CODE_IGNORED_DIRECTIVE, 0, keyword_end,
                 "bsub ignores this line: the backslash joins it to the line above, where its "
                 "\"#\" starts a comment");
    diag->hint = "remove that backslash";
    diag->reading = "a directive is ignored if the directive before it ends in a backslash";
}

/* Returns the directive's next character, or 0 at its end. A backslash continues the line. */
static char peek(Script *script)
{
    while (script->at + 1 == script->line.length && script->line.text[script->at] == '\\') {
        if (script->line.ends_in_cr) {
            add_diag(
                script, SC_WARNING, SC_CODE_LINE_ENDINGS, script->at, script->at + 1,
                "a backslash does not continue a line that ends in CR LF, so the next line is lost")
                ->reading = "a backslash before CR LF ends the directive";
            script->at++;
        } else if (sc_lines_next(&script->line)) {
            script->at = script->column = 0;
            report_swallowed(script);
        } else {
            script->at++;
        }
    }
    if (script->at >= script->line.length)
        return '\0';
    return script->line.text[script->at];
}

static gboolean is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Reading a word stops when that word alone is past the limit for all words together. */
static gboolean has_more(Script *script, const GString *word)
{
    return word->len <= SC_MAX_OPTION_BYTES && peek(script);
}

/* FALSE if the quote is not closed. */
static gboolean take_quoted(Script *script, GString *text)
{
    Script opening = *script;
    char quote = peek(script);
    for (advance(script); has_more(script, text) && peek(script) != quote; advance(script))
        g_string_append_c(text, peek(script));
    if (peek(script)) {
        advance(script);
        return TRUE;
    }
    ScDiag *diag =
        add_diag(&opening, SC_WARNING, SC_CODE_UNCLOSED_QUOTE, opening.at, opening.at + 1,
                 "this quote is not closed, so bsub drops the rest of the line");
    diag->reading = "the text after an unclosed quote is dropped";
    if (!diag->overflow)
        diag->fix = sc_printf(script->request->arena, "%s%c", diag->location.source->text, quote);
    return FALSE;
}

/* Many scripts write -R"a b". But programs derived from LSF accept a quote only at the start of a
 * word, so bsub may not accept it either. */
static gboolean take_glued_quote(Script *script, GString *text)
{
    Script opening = *script;
    if (!take_quoted(script, text))
        return FALSE;
    if (strpbrk(text->str, " \t")) {
        ScDiag *diag =
            add_diag(&opening, SC_WARNING, SC_CODE_GLUED_QUOTE, opening.at, opening.at + 1,
                     "with no blank between the option and this quote, bsub may split the quoted "
                     "text into words");
        diag->reading = "quotes work even with no blank after the option";
        sc_diag_replace(&script->request->diags, diag,
                        opening.line.text[opening.at] == '"' ? " \"" : " '");
    }
    return TRUE;
}

/* FALSE at the end of the directive. */
static gboolean take_word(Script *script, GString *text)
{
    if (is_quote(peek(script))) {
        Script opening = *script;
        if (!take_quoted(script, text))
            return FALSE;
        if (text->str[0] == '#')
            add_diag(&opening, SC_WARNING, SC_CODE_IGNORED_DIRECTIVE, opening.at + 1,
                     opening.at + 2,
                     "a word that starts with \"#\" ends the directive, even in quotes");
        return text->str[0] != '#';
    }
    if (!peek(script) || peek(script) == '#')
        return FALSE;
    for (; has_more(script, text) && !g_ascii_isspace(peek(script)); advance(script)) {
        if (is_quote(peek(script)) && text->str[0] == '-' && sc_option_match(text->str))
            return take_glued_quote(script, text);
        g_string_append_c(text, peek(script));
    }
    return TRUE;
}

static gboolean is_past_limit(const Script *script)
{
    return script->words.length > SC_MAX_OPTION_WORDS || script->bytes > SC_MAX_OPTION_BYTES;
}

static void keep_line(Script *script, const ScLine *line)
{
    ScRequest *request = script->request;
    const ScSource *last = sc_list_last(request->directives);
    if (!last || last->line != line->number)
        SC_ADD(request->arena, &request->directives, ScSource,
               .text = sc_strndup(request->arena, line->text, line->length), .file = script->name,
               .line = line->number);
}

/* Reads a directive's words. Returns TRUE if a quoted word ended it early, with a warning. */
static gboolean read_words(Script *script, gsize start)
{
    ScArena *arena = script->request->arena;
    g_autoptr(GString) text = g_string_new(NULL);
    script->at = script->column = (guint)start;
    while (!is_past_limit(script)) {
        while (g_ascii_isspace(peek(script)))
            advance(script);
        gboolean quoted = is_quote(peek(script));
        ScSource word = {.file = script->name,
                         .line = script->line.number,
                         .indent = script->column + (guint)quoted};
        ScLine line = script->line;
        if (!take_word(script, g_string_truncate(text, 0)))
            return quoted;
        keep_line(script, &line);
        script->bytes += text->len;
        word.text = sc_strndup(arena, text->str, text->len);
        sc_list_add(arena, &script->words, SC_COPY(arena, ScSource, &word));
    }
    return FALSE;
}

static void report_no_dash(Script *script, gsize keyword_end)
{
    gsize start = skip_blanks(&script->line, keyword_end);
    gsize length = 0;
    gboolean pasted = sc_text_typographic(script->line.text + start, &length) != NULL;
    if (!pasted)
        length = strcspn(script->line.text + start, SC_BLANKS);
    ScDiag *diag =
        pasted ? add_diag(script, SC_WARNING, SC_CODE_TYPOGRAPHIC, start, start + length,
                          "bsub ignores this line, since a typographic character stands where "
                          "\"-\" belongs")
               : add_diag(script, SC_WARNING, SC_CODE_IGNORED_DIRECTIVE, start, start + length,
                          "bsub ignores this line, since its first word has no dash");
    if (diag->overflow)
        return;
    ScArena *arena = script->request->arena;
    const char *option = sc_printf(arena, "-%s", sc_location_text(arena, diag->location));
    if (pasted)
        diag->fix = sc_text_plain(arena, diag->location.source->text);
    else if (sc_option_named(option))
        sc_diag_replace(&script->request->diags, diag, option);
}

static void check_position(Script *script, gsize keyword_end)
{
    if (keyword_end > strlen("#BSUB")) {
        ScDiag *diag =
            add_diag(script, SC_WARNING, SC_CODE_LOOSE_DIRECTIVE, 0, keyword_end,
                     "bsub probably reads this line as a directive, although it has extra blanks");
        diag->hint = "write #BSUB to keep it, ##BSUB to disable it";
        diag->reading = "a directive counts even when indented or written \"# BSUB\"";
        sc_diag_replace(&script->request->diags, diag, "#BSUB");
    }
    if (!script->after_command)
        return;
    ScDiag *diag =
        add_diag(script, script->after_here_document ? SC_WARNING : SC_NOTE, SC_CODE_LATE_DIRECTIVE,
                 0, keyword_end, "this directive counts, although it follows a command");
    diag->reading =
        script->after_here_document ? "a directive counts even inside a here-document" : NULL;
}

static void report_saved_form(Script *script, gboolean has_mark, LineKind kind)
{
    if (has_mark && kind == DIRECTIVE)
        add_diag(script, SC_WARNING, SC_CODE_BYTE_ORDER_MARK, 0, 1,
                 "bsub ignores this line, since an invisible byte-order mark comes before it")
            ->hint = "save the file as UTF-8 without a byte-order mark (BOM)";
    if (script->line.ends_in_cr)
        sc_note_carriage_returns(script->request, script->name);
}

static void note_other_line(Script *script)
{
    const ScLine *line = &script->line;
    gsize first = skip_blanks(line, 0);
    if (first < line->length && line->text[first] != '#') {
        script->after_command = TRUE;
        script->after_here_document |= g_strstr_len(line->text, (gssize)line->length, "<<") != NULL;
    } else if (is_foreign(line) && !script->foreign.number) {
        script->foreign = *line;
    }
}

gboolean sc_directives_read(ScRequest *request, const char *text, const char *name, GError **error)
{
    Script script = {
        .request = request, .name = sc_strdup(request->arena, name), .line = sc_lines_start(text)};
    gboolean has_mark = script.line.rest != text;
    gint64 broken_line = 0;
    while (sc_lines_next(&script.line)) {
        gsize keyword_end = 0;
        LineKind kind = classify(&script.line, &keyword_end);
        if (script.line.number == 1)
            report_saved_form(&script, has_mark, kind);
        if (kind == DIRECTIVE && !(has_mark && script.line.number == 1)) {
            check_position(&script, keyword_end);
            broken_line = read_words(&script, keyword_end) ? script.line.number : 0;
        } else if (kind == NO_DASH) {
            report_no_dash(&script, keyword_end);
        } else if (kind == MISSPELT) {
            ScDiag *diag =
                add_diag(&script, SC_WARNING, SC_CODE_IGNORED_DIRECTIVE, 0, keyword_end,
                         "bsub ignores this line, since a directive starts with exactly #BSUB");
            sc_diag_replace(&request->diags, diag, "#BSUB");
        } else {
            note_other_line(&script);
        }
    }
    if (is_past_limit(&script))
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "%s: the directives are past slotcalc's limit of %d words or 4 MiB", name,
                       SC_MAX_OPTION_WORDS);
    if (script.foreign.number) {
        script.line = script.foreign;
        gsize end = strcspn(script.line.text, " ");
        if (script.words.length)
            add_diag(&script, SC_NOTE, SC_CODE_IGNORED_DIRECTIVE, 0, end,
                     "bsub ignores this and all other lines for another scheduler");
        else
            add_diag(&script, SC_WARNING, SC_CODE_IGNORED_DIRECTIVE, 0, end,
                     "this script is written for another scheduler, and has no #BSUB line");
    }
    /* If an unclosed quote dropped the last option's value, the option is dropped too. It is not
     * certain enough that bsub would refuse it. */
    const ScSource *last = sc_list_last(script.words);
    if (last && last->line == broken_line && sc_option_takes_next(last->text))
        script.words.items[--script.words.length] = NULL;
    guint stray = sc_words_read_options(request, script.words, SC_FROM_SCRIPT);
    if (stray < script.words.length)
        sc_words_report_stray(request, script.words, stray);
    if (!script.after_command && script.words.length)
        sc_diag(&request->diags, SC_NOTE, SC_CODE_NO_COMMAND, SC_NOWHERE,
                "%s has no command, but bsub needs one", name);
    return TRUE;
}
