/* Fits the verdict, the arithmetic, the limit and a fix into eight lines. */
#include "esub/message.h"

#include "base/text.h"
#include "report/figures.h"
#include "report/suggestions.h"

#include <string.h>

enum { INDENT = 2, MOST_LINES = 8, LONGEST_WORD = 600 };

const char *sc_hook_shorten(ScArena *arena, const char *text, gsize most)
{
    GString *visible = g_string_new(NULL);
    sc_text_append_visible(visible, text, strlen(text));
    if (visible->len > most) {
        const char *cut = g_utf8_find_prev_char(visible->str, visible->str + most + 1);
        g_string_append(g_string_truncate(visible, (gsize)(cut - visible->str)), "...");
    }
    return sc_string_finish(arena, visible);
}

static int lines_in(const char *text)
{
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static ScPage new_page(ScArena *arena)
{
    return (ScPage){.out = g_string_new(NULL), .arena = arena, .vocabulary = &sc_lsf_vocabulary};
}

/* Wraps `text`, and shortens it until it takes at most `lines`. NULL gives "". */
static const char *paragraph(ScArena *arena, gsize indent, const char *text, int lines)
{
    for (gsize most = (gsize)lines * SC_PAGE_WIDTH; text && most > 0; most -= 10) {
        ScPage page = new_page(arena);
        sc_page_paragraph(&page, indent, indent + INDENT, sc_hook_shorten(arena, text, most));
        const char *wrapped = sc_string_finish(arena, page.out);
        if (lines_in(wrapped) <= lines)
            return wrapped;
    }
    return "";
}

static const char *arithmetic(ScArena *arena, const ScResult *result, int lines)
{
    if (!result->sized || lines < 1)
        return "";
    ScPage page = new_page(arena);
    sc_figures_arithmetic(&page, result);
    const char *whole = sc_string_finish(arena, page.out);
    if (lines_in(whole) <= lines)
        return whole;
    return paragraph(arena, INDENT,
                     sc_printf(arena, "%s = %s", sc_range_of(arena, result->size.tasks, "task"),
                               sc_range_of(arena, result->size.slots, "slot")),
                     1);
}

static const char *limit_line(ScArena *arena, const ScReason *reason)
{
    if (!reason->limit)
        return "";
    if (reason->code == SC_CODE_SITE_RULE)
        return paragraph(arena, INDENT, sc_printf(arena, "set by %s", reason->limit_location), 1);
    return paragraph(
        arena, INDENT,
        sc_printf(arena, "limit: %s%s", reason->limit,
                  reason->limit_location ? sc_printf(arena, " (%s)", reason->limit_location) : ""),
        1);
}

/* bsub gives the hook several -R options joined into one text. It would refuse that text as a
 * single -R, so a fix never shows it. */
static gboolean can_be_typed(ScList words)
{
    SC_EACH (const char, word, words) {
        const char *select = strstr(word, "select[");
        if (strlen(word) > LONGEST_WORD ||
            (select && strstr(select + 1, "select[") && !strchr(word, '{')))
            return FALSE;
    }
    return words.length > 0;
}

/* The options that get a new value. None if the fix also removes one, or changes -R. */
static ScList changed_words(ScArena *arena, const ScSuggestion *suggestion)
{
    ScList words = {0};
    SC_EACH (const ScChange, change, suggestion->changes) {
        if (!change->value || g_str_equal(change->name, "-R"))
            return (ScList){0};
        sc_list_add(arena, &words, change->name);
        sc_list_add(arena, &words, change->value);
    }
    return words;
}

/* NULL if the words cannot be typed, or take more than `lines`. */
static const char *fix_text(ScArena *arena, const ScResult *result, const ScSuggestion *suggestion,
                            gboolean only_changes, int lines)
{
    ScList words = only_changes ? changed_words(arena, suggestion) : suggestion->evaluated_words;
    ScPage page = new_page(arena);
    sc_page_write(&page, SC_PLAIN,
                  only_changes ? "  keep your other options, and try: " : "  try: ");
    sc_page_command(&page, INDENT + INDENT, words);
    sc_page_end_line(&page);
    sc_report_fix_remark(&page, result, suggestion);
    const char *text = sc_string_finish(arena, page.out);
    return can_be_typed(words) && lines_in(text) <= lines ? text : NULL;
}

static const char *fix_lines(ScArena *arena, const ScResult *result, int lines)
{
    SC_EACH (const ScSuggestion, suggestion, result->suggestions) {
        for (int only_changes = FALSE; only_changes <= TRUE; only_changes++) {
            const char *text = fix_text(arena, result, suggestion, only_changes, lines);
            if (text)
                return text;
        }
    }
    return "  for more, run the same command with slotcalc in place of bsub\n";
}

const ScReason *sc_hook_reason(const ScResult *result)
{
    return sc_verdict_blocks(result->verdict) ? sc_list_first(result->reasons)
                                              : result->site_warning;
}

void sc_hook_message(GString *out, const ScResult *result, const char *remark, const char *help)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScReason *reason = sc_hook_reason(result);
    gboolean is_stopped = sc_verdict_blocks(result->verdict);
    const char *head =
        paragraph(arena, 0,
                  sc_printf(arena, "slotcalc: %s: %s",
                            is_stopped ? sc_verdict_name(result->verdict) : "warning",
                            sc_reason_headline(arena, result, reason)),
                  3);
    const char *limit = limit_line(arena, reason);
    const char *tail = sc_printf(arena, "%s%s", paragraph(arena, INDENT, remark, 1),
                                 paragraph(arena, INDENT, help, 2));
    int left = MOST_LINES - lines_in(head) - lines_in(limit) - lines_in(tail);
    const char *fix = is_stopped ? fix_lines(arena, result, left - 1) : "";
    g_string_append_printf(out, "%s%s%s%s%s", head, arithmetic(arena, result, left - lines_in(fix)),
                           limit, fix, tail);
}
