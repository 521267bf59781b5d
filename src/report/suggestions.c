#include "report/suggestions.h"

#include "base/text.h"

#include <string.h>

enum { INDENT = 2 };

/* Writes `text` as shell comments on lines of their own. */
static void write_comment(ScPage *page, const char *text)
{
    ScList words = sc_text_split(page->arena, text, " ");
    SC_EACH (const char, word, words) {
        if (word == sc_list_first(words) ||
            page->column + 1 + sc_page_width(word) > SC_PAGE_WIDTH) {
            sc_page_break(page, INDENT + INDENT);
            sc_page_write(page, SC_PLAIN, "#");
        }
        sc_page_printf(page, " %s", word);
    }
}

/* The remarks are a shell comment, so that the whole line can be pasted. If they do not fit there,
 * they are left out, unless they say more than the slots and the wait. */
static void write_remarks(ScPage *page, const ScResult *result, const ScSuggestion *suggestion)
{
    ScList parts = {0};
    ScList remarks = sc_suggestion_remarks(page->arena, result, suggestion);
    if (!sc_range_equal(suggestion->slots, result->size.slots))
        sc_list_add(page->arena, &parts,
                    sc_range_of(page->arena, suggestion->slots, page->vocabulary->nouns.slot));
    if (suggestion->waits)
        sc_list_add(page->arena, &parts, "after a wait");
    sc_list_extend(page->arena, &parts, remarks);
    const char *text = sc_list_join(page->arena, parts, ", ");
    if (parts.length && page->column + strlen("   # ") + sc_page_width(text) <= SC_PAGE_WIDTH)
        sc_page_printf(page, "   # %s", text);
    else if (remarks.length)
        write_comment(page, text);
    sc_page_end_line(page);
}

static const char *suggestions_title(ScArena *arena, ScList suggestions)
{
    static const char *const subjects[] = {"This", "Either of these", "Any of these"};
    const ScSuggestion *first = sc_list_first(suggestions);
    gboolean checked = TRUE;
    SC_EACH (const ScSuggestion, suggestion, suggestions)
        checked &= !suggestion->caveats.length;
    const char *subject = subjects[suggestions.length - 1];
    if (first->command.length)
        return sc_printf(arena, "%s %s it start:", subject, checked ? "lets" : "may let");
    return sc_printf(arena, "%s %s run%s:", subject, checked ? "can" : "may",
                     first->evaluated_words.length < first->words.length
                         ? ", with your other options as they are"
                         : "");
}

void sc_report_suggestions(ScPage *page, const ScResult *result)
{
    const ScSuggestion *first = sc_list_first(result->suggestions);
    if (!first || first->only_corrects)
        return;
    sc_page_gap(page);
    sc_page_line(page, 0, "%s", suggestions_title(page->arena, result->suggestions));
    SC_EACH (const ScSuggestion, suggestion, result->suggestions) {
        sc_page_pad(page, INDENT);
        if (page->vocabulary != &sc_lsf_vocabulary)
            sc_page_write(page, SC_PLAIN,
                          suggestion->own_words.length
                              ? sc_list_join(page->arena, suggestion->own_words, " ")
                              : sc_suggestion_message(page->arena, result, suggestion));
        else
            sc_page_command(page, INDENT + INDENT,
                            suggestion->command.length ? suggestion->command
                                                       : suggestion->evaluated_words);
        write_remarks(page, result, suggestion);
    }
}
