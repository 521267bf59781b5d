#include "report/suggestions.h"

#include "base/text.h"

enum { INDENT = 2, REMARK_INDENT = 6 };

const char *sc_fix_remark(ScArena *arena, const ScResult *result, const ScSuggestion *suggestion)
{
    ScList parts = {0};
    /* One slot for each task is what users expect, and a remark gives a new number of tasks. */
    if (result->sized && !sc_range_equal(suggestion->slots, result->size.slots) &&
        suggestion->slots.max != suggestion->least_tasks)
        sc_list_add(arena, &parts,
                    sc_range_of(arena, suggestion->slots, result->vocabulary->nouns.slot));
    if (suggestion->waits)
        sc_list_add(arena, &parts, "after a wait");
    sc_list_extend(arena, &parts, sc_suggestion_remarks(arena, result, suggestion));
    return sc_list_join(arena, parts, "; ");
}

/* An interactive tcsh takes "#" as an argument, so a remark never follows a command on its line. */
void sc_report_fix_remark(ScPage *page, const ScResult *result, const ScSuggestion *suggestion)
{
    const char *remark = sc_fix_remark(page->arena, result, suggestion);
    if (*remark)
        sc_page_paragraph(page, REMARK_INDENT, REMARK_INDENT + 1,
                          sc_printf(page->arena, "(%s)", remark));
}

static void write_command(ScPage *page, gsize indent, ScList words)
{
    sc_page_pad(page, indent);
    sc_page_command(page, indent + INDENT, words);
    sc_page_end_line(page);
}

static void write_shell_text(ScPage *page, gsize indent, ScList pieces)
{
    sc_page_pad(page, indent);
    sc_page_shell_text(page, indent + INDENT, pieces);
    sc_page_end_line(page);
}

/* A line of a script is never wrapped, and keeps its tabs as blanks. */
static void write_script_line(ScPage *page, gsize indent, const char *label, const char *text)
{
    if (text)
        sc_page_line(page, indent, "%-7s %s", label,
                     g_strdelimit(sc_strdup(page->arena, text), "\t", ' '));
}

void sc_report_edit(ScPage *page, gsize indent, const ScEdit *edit, gboolean with_places)
{
    if (edit->lines.length && !with_places)
        sc_page_line(page, indent, "in the script:");
    SC_EACH (const ScLineEdit, line, edit->lines) {
        if (with_places)
            sc_page_line(page, indent, "in %s, %sline " SC_COUNT ":",
                         g_str_equal(line->file, "stdin") ? "the script" : line->file,
                         line->before ? "" : "before ", line->line);
        write_script_line(page, indent + INDENT, line->after ? "change" : "remove", line->before);
        write_script_line(page, indent + INDENT, line->before ? "to" : "add", line->after);
    }
    if (edit->options.length || edit->left_out.length)
        sc_page_line(page, indent, "on the command line:");
    if (edit->options.length) {
        sc_page_pad(page, indent + INDENT);
        sc_page_printf(page, "%-7s ", "use");
        write_command(page, indent + INDENT, edit->options);
    }
    if (edit->left_out.length)
        write_script_line(page, indent + INDENT, "remove",
                          sc_list_join(page->arena, edit->left_out, " and "));
}

static ScEdit edit_of(ScArena *arena, const ScResult *result, const ScSuggestion *suggestion)
{
    if (suggestion->own_edit)
        return *suggestion->own_edit;
    return suggestion->command.length
               ? (ScEdit){0}
               : sc_request_edit(arena, result->request, suggestion->changes);
}

/* An "=" alone needs no quotes, and other schedulers' options nearly all have one. */
static void write_foreign_options(ScPage *page, gsize indent, const ScEdit *edit)
{
    ScArena *arena = page->arena;
    ScList words = {0};
    SC_EACH (const char, word, edit->options) {
        const char *rest = g_strdelimit(sc_strdup(arena, word), "=", '-');
        sc_list_add(arena, &words,
                    sc_text_shell_word(arena, rest) == rest ? word
                                                            : sc_text_shell_word(arena, word));
    }
    if (words.length)
        write_shell_text(page, indent, words);
    if (edit->left_out.length)
        sc_page_line(page, indent, "%sleave out %s", words.length ? "and " : "",
                     sc_list_join(arena, edit->left_out, " and "));
}

void sc_report_fix(ScPage *page, gsize indent, const ScResult *result,
                   const ScSuggestion *suggestion, gboolean with_places)
{
    ScEdit edit = edit_of(page->arena, result, suggestion);
    if (suggestion->own_edit && !edit.of_script) {
        write_foreign_options(page, indent, &edit);
        return;
    }
    if (suggestion->resubmits)
        sc_page_line(page, indent, "bmod cannot make this change, so remove the job:");
    SC_EACH (const ScList, command, suggestion->commands)
        write_command(page, suggestion->resubmits ? indent + INDENT : indent, *command);
    if (suggestion->command.length)
        return;
    if (suggestion->resubmits)
        sc_page_line(page, indent, "then submit it again%s:",
                     edit.of_script ? "" : ", with its other options and");
    if (suggestion->bsub_line.length)
        write_shell_text(page, indent, suggestion->bsub_line);
    else if (edit.of_script)
        /* The script of a submitted job is only quoted, so its lines have other numbers. */
        sc_report_edit(page, indent, &edit, with_places && !result->job);
    else
        write_command(page, suggestion->resubmits ? indent + INDENT : indent,
                      suggestion->resubmits ? suggestion->words : suggestion->evaluated_words);
}

static const char *suggestions_title(ScArena *arena, const ScResult *result)
{
    ScList suggestions = result->suggestions;
    static const char *const subjects[] = {"This", "Either of these", "Any of these"};
    const ScSuggestion *first = sc_list_first(suggestions);
    gboolean checked = TRUE;
    SC_EACH (const ScSuggestion, suggestion, suggestions)
        checked &= !suggestion->caveats.length;
    const char *subject = subjects[suggestions.length - 1];
    if (result->ended)
        return suggestions.length > 1 ? "Next time, use one of these:" : "Next time, use this:";
    if (first->commands.length)
        return sc_printf(arena, "%s %s it start:", subject, checked ? "lets" : "may let");
    return sc_printf(arena, "%s %s run%s:", subject, checked ? "can" : "may",
                     (first->own_edit || first->evaluated_words.length < first->words.length) &&
                             !first->bsub_line.length && !edit_of(arena, result, first).of_script
                         ? ", with your other options as they are"
                         : "");
}

void sc_report_suggestions(ScPage *page, const ScResult *result)
{
    const ScSuggestion *first = sc_list_first(result->suggestions);
    if (!first || first->only_corrects)
        return;
    sc_page_gap(page);
    sc_page_line(page, 0, "%s", suggestions_title(page->arena, result));
    gboolean has_parts = FALSE;
    SC_EACH (const ScSuggestion, suggestion, result->suggestions)
        has_parts |= suggestion->commands.length > 1 || suggestion->resubmits ||
                     (suggestion->own_words.length && suggestion->own_edit->left_out.length) ||
                     edit_of(page->arena, result, suggestion).of_script;
    SC_EACH (const ScSuggestion, suggestion, result->suggestions) {
        /* The parts of one fix must not be taken for several fixes. */
        if (suggestion != first && has_parts)
            sc_page_line(page, 0, "or");
        sc_report_fix(page, INDENT, result, suggestion, TRUE);
        sc_report_fix_remark(page, result, suggestion);
    }
}
