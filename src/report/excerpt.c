#include "report/excerpt.h"

#include "base/text.h"
#include "request/edit.h"

#include <string.h>

enum { INDENT = 2, LEAD_IN = 24 };

static gboolean is_continuation(char c)
{
    return (c & 0xC0) == 0x80;
}

static gsize next_character(const char *text, gsize at)
{
    const gsize longest = 4;
    gsize end = at + 1;
    while (is_continuation(text[end]) && end - at < longest)
        end++;
    return end;
}

static const char *slice(ScPage *page, const char *text, gsize start, gsize end)
{
    return g_strdelimit(sc_strndup(page->arena, text + start, end - start), "\t", ' ');
}

/* Returns the end of the longest text from `start` that fits in `columns`. */
static gsize fit(ScPage *page, const char *text, gsize start, gsize columns)
{
    gsize end = start;
    for (gsize width = 0; text[end]; end = next_character(text, end)) {
        width += sc_page_width(slice(page, text, end, next_character(text, end)));
        if (width > columns)
            break;
    }
    return end;
}

/* The part of a long text to show, so that the start of `extent` is in view. */
static ScExtent window_round(ScPage *page, const char *text, ScExtent extent, gsize columns)
{
    const gsize dots = strlen("...");
    if (!text[fit(page, text, 0, columns)])
        return (ScExtent){0, (guint)strlen(text)};
    gsize start = 0;
    if (fit(page, text, 0, columns - dots) <
        MIN(extent.end + LEAD_IN / 2, extent.start + LEAD_IN)) {
        start = extent.start - MIN(extent.start, LEAD_IN);
        while (start < extent.start &&
               (is_continuation(text[start]) || fit(page, text, start, LEAD_IN) < extent.start))
            start++;
    }
    return (ScExtent){(guint)start,
                      (guint)fit(page, text, start, columns - dots * (start ? 2 : 1))};
}

static void write_hint(ScPage *page, const char *hint)
{
    if (page->column + 1 + sc_page_width(hint) > SC_PAGE_WIDTH)
        sc_page_break(page, INDENT - 1);
    sc_page_write(page, SC_PLAIN, " ");
    sc_page_wrap(page, INDENT, hint);
}

/* An option that ends in ":" or "=", as in HPC Pack, has no blank before its value. */
static const char *blank_after(const char *option)
{
    return g_str_has_suffix(option, ":") || g_str_has_suffix(option, "=") ? "" : " ";
}

void sc_excerpt_location(ScPage *page, ScLocation location, const char *hint)
{
    const ScSource *source = location.source;
    if (!source) {
        if (hint) {
            sc_page_pad(page, INDENT - 1);
            write_hint(page, hint);
        }
        return;
    }
    const char *text = source->text;
    const char *file_line = sc_source_file_line(page->arena, source);
    sc_page_pad(page, INDENT);
    if (file_line)
        sc_page_printf(page, "%s: ", file_line);
    if (page->column > SC_PAGE_WIDTH / 3)
        sc_page_break(page, INDENT);
    const char *quote = "";
    if (source->option && sc_text_shell_word(page->arena, text) != text)
        quote = strchr(text, '"') ? "'" : "\"";
    if (source->option)
        sc_page_printf(page, "%s%s%s", source->option, blank_after(source->option), quote);
    ScExtent shown = window_round(page, text, location.extent, SC_PAGE_WIDTH - page->column - 1);
    gsize marked_end = MAX(MIN(location.extent.end, shown.end), location.extent.start);
    sc_page_printf(page, "%s%s", shown.start ? "..." : "",
                   slice(page, text, shown.start, location.extent.start));
    gsize caret = page->column;
    sc_page_write(page, SC_PLAIN, slice(page, text, location.extent.start, marked_end));
    gsize marked = page->column - caret;
    sc_page_line(page, 0, "%s%s%s", slice(page, text, marked_end, MAX(shown.end, marked_end)),
                 text[shown.end] ? "..." : "", quote);
    sc_page_pad(page, caret);
    sc_page_write(page, SC_GREEN, "^");
    sc_page_repeat(page, SC_GREEN, '~', marked ? marked - 1 : 0);
    if (hint)
        write_hint(page, hint);
    else
        sc_page_end_line(page);
}

/* A shell's backslashes do not work in a directive of a script. */
static const char *fixed_value(ScArena *arena, const ScDiag *diag)
{
    const ScSource *source = diag->location.source;
    const char *word = source && source->line && !source->in_pack
                           ? sc_directive_word(arena, diag->fix, '\0')
                           : NULL;
    const char *for_shell = sc_text_shell_word(arena, diag->fix);
    return word && strchr(for_shell, '\\') ? word : for_shell;
}

void sc_excerpt_diag(ScPage *page, const ScDiag *diag)
{
    sc_excerpt_location(page, diag->location, diag->hint);
    if (diag->fix) {
        const char *option = diag->fix_option ? diag->fix_option : diag->location.source->option;
        if (option)
            sc_page_line(page, INDENT, "try: %s%s%s", option, blank_after(option),
                         fixed_value(page->arena, diag));
        else
            sc_page_line(page, INDENT, "try: %s", diag->fix);
    }
    if (diag->more)
        sc_page_line(page, INDENT, "(and %u more like this)", diag->more);
}
