#include "read/jobs/wrapped_lines.h"

#include "base/error.h"
#include "read/commands/prompt.h"
#include "read/jobs/readers.h"
#include "read/words.h"

#include <string.h>

/* bjobs -l cuts lines at WRAP_WIDTH and indents the rest by WRAP_INDENT. */
enum { WRAP_WIDTH = 79, WRAP_INDENT = 21, TAB_WIDTH = 8 };

const char *sc_wrap_clean(GString *buffer, const char *raw)
{
    static const char *const plain[][2] = {{"\u00A0", " "}, {"\u2013", "-"},  {"\u2018", "'"},
                                           {"\u2019", "'"}, {"\u201C", "\""}, {"\u201D", "\""}};
    g_string_truncate(buffer, 0);
    while (*raw) {
        if (sc_colour_length(raw)) {
            raw += sc_colour_length(raw);
            continue;
        }
        gsize i = (guchar)*raw > G_MAXINT8 ? 0 : G_N_ELEMENTS(plain);
        while (i < G_N_ELEMENTS(plain) && !g_str_has_prefix(raw, plain[i][0]))
            i++;
        gboolean found = i < G_N_ELEMENTS(plain);
        g_string_append_c(buffer, *(found ? plain[i][1] : raw));
        raw += found ? strlen(plain[i][0]) : 1;
    }
    return g_strchomp(buffer->str);
}

Line sc_wrap_unquoted(const char *text, guint most_quotes)
{
    Line line = {0};
    for (; sc_is_blank(*text) || (*text == '>' && line.quotes < most_quotes); text++) {
        line.quotes += *text == '>';
        line.indent += *text == '\t' ? TAB_WIDTH - line.indent % TAB_WIDTH : 1;
    }
    line.text = text;
    return line;
}

gboolean sc_wrap_is_heading(const char *text)
{
    gsize length = strspn(text, G_CSET_A_2_Z " _");
    return length >= strlen("RUNLIMIT") && (!text[length] || strcmp(text + length, ":") == 0);
}

static gboolean starts_entry(const char *text)
{
    return sc_listing_event(text) || sc_listing_is_job_header(text) || sc_wrap_is_heading(text) ||
           g_str_has_prefix(text, "Effective:");
}

static gboolean has_open_bracket(const char *text)
{
    const char *open = strrchr(text, '(');
    return open && !strchr(open, ')');
}

static gboolean has_open_quote(const char *text)
{
    gboolean open = FALSE;
    for (; *text; text++)
        open ^= *text == '"';
    return open;
}

gboolean sc_wrap_continues(const Entry *entry, Line line)
{
    const char *text = entry->text->str;
    if (entry->kind == NO_ENTRY || entry->text->len > SC_MAX_LINE_BYTES)
        return FALSE;
    /* Some mail programs put an empty line after every line. */
    if (!*line.text)
        return entry->kind != COMMAND && entry->kind != REASON && entry->kind != LOOSE_REASON &&
               (entry->width == WRAP_WIDTH || entry->width == WRAP_WIDTH - 1);
    if (entry->kind == COMMAND)
        return g_str_has_suffix(text, "\\") || (has_open_quote(text) && has_open_quote(line.text));
    gboolean deep = line.indent >= entry->margin + DEEP_INDENT;
    gboolean ended = g_str_has_suffix(text, ";");
    if (entry->kind == REASON || entry->kind == LOOSE_REASON)
        return !ended && (deep || has_open_bracket(text) || g_str_has_suffix(text, ",") ||
                          (g_str_has_suffix(line.text, ";") && !g_ascii_isupper(*line.text)));
    if (deep)
        return TRUE;
    /* Web forms drop the indent, and mail programs wrap long lines in their own way. */
    if (ended || starts_entry(line.text))
        return FALSE;
    if (entry->width == WRAP_WIDTH || entry->width == WRAP_WIDTH - 1)
        return TRUE;
    if (entry->kind == COMBINED)
        return strpbrk(line.text, "[]") && !g_ascii_isupper(*line.text) && *line.text != '[' &&
               !sc_prompt_command(line.text);
    return !g_str_has_suffix(text, ">") && !sc_prompt_command(line.text);
}

void sc_wrap_extend(Entry *entry, Line line)
{
    gsize edge = entry->margin + WRAP_INDENT;
    gsize own_blanks = line.indent > edge ? line.indent - edge : 0;
    if (!*line.text)
        return;
    if (entry->kind == COMMAND && g_str_has_suffix(entry->text->str, "\\"))
        g_string_truncate(entry->text, entry->text->len - 1);
    /* A line that falls short of the cut ended in a blank, whether or not the paste kept it. */
    if (entry->kind == COMMAND || entry->width != WRAP_WIDTH || own_blanks)
        g_string_append_c(entry->text, ' ');
    g_string_append(entry->text, line.text);
    /* A mail program may have broken one of bjobs's full lines in two. */
    gboolean completes = line.indent < entry->margin + DEEP_INDENT &&
                         entry->width + 1 + strlen(line.text) == WRAP_WIDTH;
    entry->width = completes ? WRAP_WIDTH : WRAP_INDENT + own_blanks + strlen(line.text);
}
