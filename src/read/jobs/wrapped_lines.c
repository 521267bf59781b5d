/* Decides whether a line continues the one before it, and joins the two. */
#include "read/jobs/wrapped_lines.h"

#include "base/error.h"
#include "read/jobs/readers.h"

#include <string.h>

/* bjobs -l cuts lines at WRAP_WIDTH and indents the rest by WRAP_INDENT. */
enum { WRAP_WIDTH = 79, WRAP_INDENT = 21 };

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

static gboolean has_open_quote(const char *text)
{
    gboolean open = FALSE;
    for (; *text; text++)
        open ^= *text == '"';
    return open;
}

gboolean sc_wrap_continues(const ScEntry *entry, ScMailLine line, gboolean is_prompt)
{
    const char *text = entry->text->str;
    if (entry->kind == SC_ENTRY_NONE || entry->text->len > SC_MAX_LINE_BYTES)
        return FALSE;
    gboolean is_reason = entry->kind == SC_ENTRY_REASON || entry->kind == SC_ENTRY_LONE_REASON;
    gboolean is_full = entry->width == WRAP_WIDTH || entry->width == WRAP_WIDTH - 1;
    /* Some mail programs put an empty line after every line. */
    if (!*line.text)
        return entry->kind != SC_ENTRY_COMMAND && !is_reason && is_full;
    if (entry->kind == SC_ENTRY_COMMAND)
        return g_str_has_suffix(text, "\\") || (has_open_quote(text) && has_open_quote(line.text));
    gboolean deep = line.indent >= entry->margin + SC_CONTINUATION_INDENT;
    const char *open = is_reason ? strrchr(text, '(') : NULL;
    gboolean ended = g_str_has_suffix(text, ";");
    if (is_reason)
        return !ended && (deep || (open && !strchr(open, ')')) || g_str_has_suffix(text, ",") ||
                          (g_str_has_suffix(line.text, ";") && !g_ascii_isupper(*line.text)));
    if (deep)
        return TRUE;
    /* Web forms drop the indent, and mail programs wrap long lines in their own way. */
    if (ended || starts_entry(line.text))
        return FALSE;
    if (is_full)
        return TRUE;
    if (entry->kind == SC_ENTRY_COMBINED)
        return strpbrk(line.text, "[]") && !g_ascii_isupper(*line.text) && *line.text != '[' &&
               !is_prompt;
    return !g_str_has_suffix(text, ">") && !is_prompt;
}

void sc_wrap_extend(ScEntry *entry, ScMailLine line)
{
    gsize edge = entry->margin + WRAP_INDENT;
    gsize own_blanks = line.indent > edge ? line.indent - edge : 0;
    if (!*line.text)
        return;
    if (entry->kind == SC_ENTRY_COMMAND && g_str_has_suffix(entry->text->str, "\\"))
        g_string_truncate(entry->text, entry->text->len - 1);
    /* A line shorter than the full width ended in a blank, even if the paste has lost it. */
    if (entry->kind == SC_ENTRY_COMMAND || entry->width != WRAP_WIDTH || own_blanks)
        g_string_append_c(entry->text, ' ');
    g_string_append(entry->text, line.text);
    /* A mail program may have broken one of bjobs's full lines in two. */
    gboolean completes = line.indent < entry->margin + SC_CONTINUATION_INDENT &&
                         entry->width + 1 + strlen(line.text) == WRAP_WIDTH;
    entry->width = completes ? WRAP_WIDTH : WRAP_INDENT + own_blanks + strlen(line.text);
}
