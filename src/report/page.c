#include "report/page.h"

#include "base/text.h"

#include <string.h>

gsize sc_page_width(const char *text)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    sc_text_append_visible(visible, text, strlen(text));
    return sc_text_width(visible->str, visible->len);
}

void sc_page_write(ScPage *page, ScStyle style, const char *text)
{
    static const char *const codes[] = {"",           "\033[1m",    "\033[1;31m",
                                        "\033[1;33m", "\033[1;32m", "\033[1;36m"};
    gboolean styled = page->color && style != SC_PLAIN && *text;
    if (page->gap_due)
        g_string_append_c(page->out, '\n');
    page->gap_due = FALSE;
    g_string_append(page->out, styled ? codes[style] : "");
    gsize start = page->out->len;
    sc_text_append_visible(page->out, text, strlen(text));
    page->column += sc_text_width(page->out->str + start, page->out->len - start);
    g_string_append(page->out, styled ? "\033[0m" : "");
}

void sc_page_printf(ScPage *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sc_page_write(page, SC_PLAIN, sc_vprintf(page->arena, format, arguments));
    va_end(arguments);
}

void sc_page_repeat(ScPage *page, ScStyle style, char mark, gsize count)
{
    g_autofree char *marks = g_strnfill(count, mark);
    sc_page_write(page, style, marks);
}

void sc_page_pad(ScPage *page, gsize column)
{
    if (page->column < column)
        sc_page_repeat(page, SC_PLAIN, ' ', column - page->column);
}

void sc_page_end_line(ScPage *page)
{
    while (page->column > 0 && page->out->str[page->out->len - 1] == ' ')
        g_string_truncate(page->out, page->out->len - 1);
    g_string_append_c(page->out, '\n');
    page->column = 0;
}

void sc_page_break(ScPage *page, gsize indent)
{
    sc_page_end_line(page);
    sc_page_pad(page, indent);
}

void sc_page_line(ScPage *page, gsize indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sc_page_pad(page, indent);
    sc_page_write(page, SC_PLAIN, sc_vprintf(page->arena, format, arguments));
    sc_page_end_line(page);
    va_end(arguments);
}

void sc_page_gap(ScPage *page)
{
    page->gap_due = TRUE;
}

void sc_page_wrap(ScPage *page, gsize indent, const char *text)
{
    ScList words = sc_text_split(page->arena, text, " ");
    SC_EACH (const char, word, words) {
        gboolean first = word == sc_list_first(words);
        if (page->column > indent && page->column + !first + sc_page_width(word) > SC_PAGE_WIDTH)
            sc_page_break(page, indent);
        else if (!first)
            sc_page_write(page, SC_PLAIN, " ");
        sc_page_write(page, SC_PLAIN, word);
    }
    sc_page_end_line(page);
}

void sc_page_shell_text(ScPage *page, gsize indent, ScList pieces)
{
    const gsize continuation = strlen(" \\");
    for (guint i = 0; i < pieces.length; i++) {
        const char *text = pieces.items[i];
        gsize end =
            page->column + 1 + sc_page_width(text) + (i + 1 < pieces.length ? continuation : 0);
        if (i > 0 && end > SC_PAGE_WIDTH) {
            sc_page_write(page, SC_PLAIN, " \\");
            sc_page_break(page, indent);
        } else if (i > 0) {
            sc_page_write(page, SC_PLAIN, " ");
        }
        sc_page_write(page, SC_PLAIN, text);
    }
}

void sc_page_command(ScPage *page, gsize indent, ScList words)
{
    ScList pieces = {0};
    for (guint i = 0; i < words.length; i++) {
        const char *text = sc_text_shell_word(page->arena, words.items[i]);
        const char *next = words.items[i + 1];
        /* An option stays on one line with its value. */
        if (text[0] == '-' && next && next[0] != '-')
            text = sc_printf(page->arena, "%s %s", text,
                             sc_text_shell_word(page->arena, words.items[++i]));
        sc_list_add(page->arena, &pieces, text);
    }
    sc_page_shell_text(page, indent, pieces);
}

void sc_page_paragraph(ScPage *page, gsize first, gsize rest, const char *text)
{
    sc_page_pad(page, first);
    sc_page_wrap(page, rest, text);
}

void sc_page_more(ScPage *page, guint count, guint shown, const char *noun)
{
    if (count > shown)
        sc_page_line(page, 0, "  ... and %u more %s", count - shown, noun);
}
