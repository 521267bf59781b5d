#include "request/misplaced.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_SHOWN = 200 };

typedef enum { NOTHING, QUOTED, JOINED, CALL, KINDS } Kind;

static const struct {
    ScCode code;
    const char *message, *hint;
} warnings[KINDS] = {
    [QUOTED] = {SC_CODE_IGNORED_DIRECTIVE,
                "bsub ignores this line and any like it, since #BSUB does not start the line",
                "remove what comes before #BSUB; \"slotcalc why\" reads a quoted mail as it is"},
    [JOINED] = {SC_CODE_IGNORED_DIRECTIVE,
                "bsub does not read this directive, since it is in the middle of a line",
                "the line breaks may have been lost; start a new line at each #BSUB"},
    [CALL] = {SC_CODE_UNREAD_INPUT,
              "this script calls bsub itself, and the job that this call submits was not checked",
              "to check it, run this command with slotcalc in place of bsub"},
};

const char *sc_find_directive(const char *text, gsize length)
{
    const char *end = text + length;
    for (const char *at = text; (at = g_strstr_len(at, end - at, "#BSUB")); at++) {
        const char *option = at + strlen("#BSUB");
        if (option[strspn(option, " \t")] == '-' && (at == text || at[-1] != '#'))
            return at;
    }
    return NULL;
}

/* Whether a shell would run the word at `word` as a command. `line` is the start of its line. */
static gboolean is_run(const char *line, const char *word)
{
    static const char *const leaders[] = {"do",   "then", "else", "if",    "exec",
                                          "eval", "time", "!",    "nohup", NULL};
    const char *end = word;
    while (end > line && word[-1] == '/' && !strchr(" \t;|&(`", end[-1]))
        end--;
    while (end > line && strchr(" \t", end[-1]))
        end--;
    if (end == line || strchr(";|&(`{", end[-1]))
        return TRUE;
    const char *start = end;
    while (start > line && !strchr(" \t;", start[-1]))
        start--;
    g_autofree char *before = g_strndup(start, (gsize)(end - start));
    return end < word && (g_strv_contains(leaders, before) || g_str_equal(before, "$") ||
                          (start == line && (strchr(before, '=') || *before == '>')));
}

static const char *find_call(const char *text, const char *end)
{
    for (const char *at = text; (at = g_strstr_len(at, end - at, "bsub")); at++) {
        const char *after = at + strlen("bsub");
        if (after < end && !strchr(" \t<", *after))
            continue;
        /* A command that is first put into a variable, or given to xargs or ssh */
        gboolean has_option = after < end && after[strspn(after, " \t")] == '-';
        if (is_run(text, at) ||
            (has_option && strchr(" \t\"'", at[-1]) && !g_str_has_prefix(text, "echo") &&
             !g_str_has_prefix(text, "printf")))
            return at;
    }
    return NULL;
}

/* Sets `*found` to the "#BSUB" or "bsub" that the result is about. */
static Kind classify(const ScLine *line, const char **found)
{
    const char *end = line->text + line->length;
    const char *text = MIN(line->text + strspn(line->text, " \t"), end);
    const char *first = sc_find_directive(text, (gsize)(end - text));
    *found = first == text ? sc_find_directive(text + 1, (gsize)(end - text - 1)) : first;
    if (*found && (first == text || g_str_has_prefix(text, "#!")))
        return JOINED;
    if (*text == '#')
        return NOTHING;
    /* A command such as echo "#BSUB -n 4" writes another script. */
    if (*found && !g_str_has_prefix(text, "echo") && !g_str_has_prefix(text, "printf"))
        return sc_find_directive(first + 1, (gsize)(end - first - 1)) ? JOINED : QUOTED;
    *found = find_call(text, end);
    return *found ? CALL : NOTHING;
}

gboolean sc_script_hides_directives(const char *script)
{
    for (ScLine line = sc_lines_start(script); sc_lines_next(&line);) {
        Kind kind = classify(&line, &(const char *){NULL});
        if (kind == QUOTED || kind == JOINED)
            return TRUE;
    }
    return FALSE;
}

void sc_warn_of_misplaced_options(ScRequest *request, const char *text, const char *name)
{
    gboolean warned[KINDS] = {[NOTHING] = TRUE};
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        const char *found = NULL;
        Kind kind = classify(&line, &found);
        if (warned[kind])
            continue;
        warned[kind] = TRUE;
        gsize start = (gsize)(found - line.text);
        gsize end = start + strlen(kind == CALL ? "bsub" : "#BSUB");
        ScLocation location = sc_location_in_line(request->arena, sc_strdup(request->arena, name),
                                                  &line, end + LONGEST_SHOWN, start, end);
        sc_diag(&request->diags, SC_WARNING, warnings[kind].code, location, "%s",
                warnings[kind].message)
            ->hint = warnings[kind].hint;
        request->size_unknown |= !request->given.length;
    }
}
