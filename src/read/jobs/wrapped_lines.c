/* Decides whether a line continues the one before it, and joins the two. */
#include "read/jobs/wrapped_lines.h"

#include "base/error.h"
#include "read/jobs/job_limits.h"
#include "read/jobs/listing_items.h"
#include "read/jobs/readers.h"
#include "read/words.h"
#include "resreq/tree.h"

#include <string.h>

/* bjobs -l cuts lines at USUAL_WIDTH, even inside a word, and indents the rest as far as a time
 * stamp reaches. Other widths and indents are taken from the text. */
enum { USUAL_WIDTH = 79, USUAL_INDENT = 21, INDENT_WITH_YEAR = 26 };

typedef struct {
    gsize offset;        /* in the entry's text */
    gsize width, indent; /* of the line before it, and of the line after it */
} Break;

gboolean sc_wrap_is_heading(const char *text)
{
    gsize length = strspn(text, G_CSET_A_2_Z " _");
    return length >= strlen("RUNLIMIT") && (!text[length] || strcmp(text + length, ":") == 0);
}

static gboolean starts_entry(const char *text)
{
    return sc_listing_event(text) || sc_listing_is_job_header(text) || sc_wrap_is_heading(text) ||
           sc_is_limit_heading(text) || sc_after_prefix(text, "Effective:");
}

gboolean sc_wrap_has_open_quote(const char *text)
{
    gboolean open = FALSE;
    for (; *text; text++)
        open ^= *text == '"';
    return open;
}

static gsize full_width(ScWrapping wrapping)
{
    /* A paste often loses a blank in the last column. */
    gboolean is_usual = !wrapping.width || wrapping.uneven || wrapping.width == USUAL_WIDTH - 1;
    return is_usual ? USUAL_WIDTH : wrapping.width;
}

static gboolean is_full(gsize width, ScWrapping wrapping)
{
    gsize full = full_width(wrapping);
    return width + 1 >= full && width <= full + 1;
}

static gboolean is_listed(ScEntryKind kind)
{
    return kind == SC_ENTRY_HEADER || kind == SC_ENTRY_EVENT || kind == SC_ENTRY_COMBINED;
}

gboolean sc_wrap_is_omission(const char *text)
{
    return (strstr(text, "...") && !text[strspn(text, ". []()")]) || sc_is_phrase(text, "<snip>") ||
           sc_is_phrase(text, "[snip]");
}

static gboolean continues_reason(const ScEntry *entry, const char *next, gboolean deep)
{
    const char *text = entry->text->str;
    const char *open = strrchr(text, '(');
    gboolean ends = g_str_has_suffix(next, ";");
    if (g_str_has_suffix(text, ";") || starts_entry(next))
        return FALSE;
    if (deep || (ends && !g_ascii_isupper(*next)))
        return TRUE;
    if ((open && !strchr(open, ')')) || g_str_has_suffix(text, ","))
        return !entry->after_gap || strpbrk(next, ":)") || !strstr(text, "Limit Value:");
    return *next == '(' ||
           (entry->kind == SC_ENTRY_REASON && is_full(entry->width, entry->wrapping) &&
            !sc_looks_like_pending_reason(next) && (!entry->after_gap || strchr(next, '(')));
}

static gboolean continues_requirement(const ScEntry *entry, const char *next)
{
    const char *text = entry->text->str;
    char last = text[entry->text->len - 1];
    if (strchr(sc_text_after_last(text, ']'), '[') || strchr("@}|+", *next) ||
        (strchr(text, '[') && !strchr("]}", last) &&
         !(g_ascii_isdigit(last) && g_ascii_isalpha(*next))))
        return TRUE;
    return g_ascii_islower(*next) ? next[strspn(next, G_CSET_a_2_z)] == '[' : *next == '{';
}

/* Web forms drop the indent, and mail programs wrap long lines in their own way. */
static gboolean continues_unindented(const ScEntry *entry, const char *next, gboolean is_prompt)
{
    const char *text = entry->text->str;
    if (g_str_has_suffix(text, ";") || starts_entry(next) || sc_looks_like_pending_reason(next))
        return FALSE;
    if (entry->kind == SC_ENTRY_COMBINED)
        return !is_prompt && (continues_requirement(entry, next) ||
                              (!entry->after_gap && !g_ascii_isupper(*next) &&
                               strpbrk(next, "[]") && !strstr(next, "bsub")));
    if (is_full(entry->width, entry->wrapping) || strchr(",;", *next))
        return TRUE;
    if (is_prompt)
        return FALSE;
    if (entry->after_gap)
        return (strpbrk(next, "<>") && !strstr(next, "bsub") && !g_str_has_prefix(next, "Job <")) ||
               g_str_has_suffix(next, ";") || g_str_has_suffix(text, ",") ||
               strpbrk(sc_text_after_last(text, '>'), "<[");
    return !g_str_has_suffix(text, ">") || *next == '<' || g_ascii_isdigit(*next);
}

/* An empty line does not end a command that goes on, but bsub's answer does. */
static gboolean continues_command(const char *text, const char *next, gboolean is_prompt)
{
    next = sc_text_unquote(next, G_MAXUINT).text;
    if (strstr(next, "not submitted") || sc_after_prefix(next, "Job <") ||
        g_str_has_prefix(next, "$ "))
        return FALSE;
    return g_str_has_suffix(text, "\\") ||
           (sc_wrap_has_open_quote(text) &&
            (sc_wrap_has_open_quote(next) ||
             (!is_prompt && g_ascii_islower(*next) && strchr(next, '['))));
}

gboolean sc_wrap_continues(const ScEntry *entry, ScMailLine line, gboolean is_prompt)
{
    const char *text = entry->text->str;
    if (entry->kind == SC_ENTRY_NONE || entry->text->len > SC_MAX_LINE_BYTES)
        return FALSE;
    if (entry->kind == SC_ENTRY_COMMAND)
        return continues_command(text, line.text, is_prompt);
    /* Some mail programs put an empty line after every line. */
    if (!*line.text)
        return (is_listed(entry->kind) || entry->kind == SC_ENTRY_REASON) &&
               !g_str_has_suffix(text, ";");
    if (sc_wrap_is_omission(line.text))
        return FALSE;
    gsize seen = entry->wrapping.indent;
    gboolean deep = line.indent >= entry->margin + SC_CONTINUATION_INDENT ||
                    (seen && line.indent >= entry->margin + seen && !g_str_has_suffix(text, ";") &&
                     !starts_entry(line.text));
    if (!is_listed(entry->kind))
        return continues_reason(entry, line.text, deep);
    return deep || continues_unindented(entry, line.text, is_prompt);
}

static void learn(ScWrapping *wrapping, Break at)
{
    wrapping->uneven |=
        wrapping->width && (at.width + 1 < wrapping->width || at.width > wrapping->width + 1);
    wrapping->width = MAX(wrapping->width, at.width);
    /* A further blank belongs to the text. */
    if (at.indent == USUAL_INDENT + 1 || at.indent == INDENT_WITH_YEAR + 1)
        at.indent--;
    if (at.indent > 1)
        wrapping->indent = wrapping->indent ? MIN(wrapping->indent, at.indent) : at.indent;
}

void sc_wrap_extend(ScEntry *entry, ScMailLine line)
{
    entry->after_gap = !*line.text;
    if (entry->after_gap)
        return;
    if (entry->kind == SC_ENTRY_COMMAND) {
        /* Markdown doubles the backslash, and a shell prompts for the next line with ">". */
        const char *next = sc_text_unquote(line.text, G_MAXUINT).text;
        while (*next && entry->text->len && strchr("\\ ", entry->text->str[entry->text->len - 1]))
            g_string_truncate(entry->text, entry->text->len - 1);
        if (*next)
            g_string_append(g_string_append_c(entry->text, ' '), next);
        return;
    }
    Break at = {entry->text->len, entry->width, line.indent - MIN(entry->margin, line.indent)};
    if (!entry->breaks)
        entry->breaks = g_array_new(FALSE, FALSE, sizeof(Break));
    g_array_append_val(entry->breaks, at);
    g_string_append(entry->text, line.text);
    gsize length = strlen(line.text);
    if (at.indent > 1) {
        entry->width = at.indent + length;
    } else if (entry->width + 1 + length == USUAL_WIDTH) {
        /* A mail program has broken one of bjobs's full lines in two. */
        entry->width = USUAL_WIDTH;
    } else {
        /* The line has lost its indent, which was as wide as what it lacks, or never had one. */
        gboolean was_full =
            length + USUAL_INDENT == USUAL_WIDTH || length + INDENT_WITH_YEAR == USUAL_WIDTH;
        entry->width = was_full ? USUAL_WIDTH : at.indent + length;
    }
}

/* Whether the layout shows a blank at the break. A line shorter than the full width ended in one.
 */
static gboolean layout_has_blank(Break at, ScWrapping wrapping)
{
    return at.width != full_width(wrapping) || (wrapping.indent && at.indent > wrapping.indent);
}

static gboolean is_operator(char c)
{
    return c && strchr("&|=<>!+", c);
}

static gboolean begins_section(const char *text)
{
    for (const char *const *name = sc_section_names; *name; name++) {
        if (g_str_has_prefix(text, *name) && text[strlen(*name)] == '[')
            return TRUE;
    }
    return FALSE;
}

/* Whether `text` ends inside a list of amounts such as mem=(100 200), where a blank counts. */
static gboolean ends_in_amounts(const GString *text)
{
    enum { LONGEST_LIST = 200 };
    gsize at = text->len;
    while (at > 0 && text->len - at < LONGEST_LIST &&
           (g_ascii_isalnum(text->str[at - 1]) || strchr(". ", text->str[at - 1])))
        at--;
    return at >= 2 && at < text->len && text->str[at - 1] == '(' && text->str[at - 2] == '=' &&
           g_ascii_isdigit(text->str[at]);
}

/* Whether one side of the break is an operator with a blank on its other side. */
static gboolean is_beside_operator(const GString *before, const char *after)
{
    gsize start = before->len;
    while (start > 0 && before->len - start < 2 && is_operator(before->str[start - 1]))
        start--;
    if (start < before->len)
        return !is_operator(*after) && start > 0 && before->str[start - 1] == ' ';
    return is_operator(*after) && after[is_operator(after[1]) ? 2 : 1] == ' ';
}

/* What stands between two lines of labels and values. A paste may have been edited, so the layout
 * alone never puts a blank into a name or a number. */
static const char *between_values(const GString *before, const char *after, Break at,
                                  ScWrapping wrapping)
{
    char last = before->str[before->len - 1];
    gboolean blank = layout_has_blank(at, wrapping);
    if (begins_section(after))
        return strchr("<{", last) ? "" : " ";
    if (g_ascii_isalnum(last) && g_ascii_isdigit(*after) && ends_in_amounts(before)) {
        /* If the layout is not LSF's own, the value is made unreadable rather than guessed. */
        gboolean is_usual =
            wrapping.width == USUAL_WIDTH && !wrapping.uneven &&
            (wrapping.indent == USUAL_INDENT || wrapping.indent == INDENT_WITH_YEAR);
        return !is_usual ? "?" : blank ? " " : "";
    }
    return blank && (strchr(",;", last) || is_beside_operator(before, after)) ? " " : "";
}

/* Whether the break is inside details such as "(Resource: slots, Limit Value: 16)". */
static gboolean is_in_details(const GString *before, const char *after)
{
    enum { LONGEST_DETAILS = 1000 };
    const char *recent = before->str + before->len - MIN(before->len, LONGEST_DETAILS);
    const char *open = strrchr(recent, '(');
    return open && !strchr(open, ')') &&
           (strchr(open, ':') || after[strspn(after, G_CSET_a_2_z G_CSET_A_2_Z " ")] == ':');
}

static const char *between_words(const GString *before, const char *after, Break at,
                                 ScWrapping wrapping)
{
    char last = before->str[before->len - 1];
    if ((g_ascii_isdigit(last) && (g_ascii_isdigit(*after) || *after == '.')) ||
        strchr(",;:)", *after) || last == '(')
        return "";
    if (!is_in_details(before, after))
        return layout_has_blank(at, wrapping) || strchr(",;", last) ? " " : "";
    /* Each word of a label has a capital, and a value has no blanks. */
    gboolean in_label = after[strspn(after, G_CSET_a_2_z G_CSET_A_2_Z " ")] == ':';
    return strchr(",:", last) || (in_label && g_ascii_isupper(*after)) ? " " : "";
}

typedef enum { WORDS, VALUES, CHANGES } Content;

static Content content_of(const ScEntry *entry)
{
    const char *text = entry->text->str;
    const char *event = entry->kind == SC_ENTRY_EVENT ? sc_listing_event_words(text) : NULL;
    if (!event)
        return is_listed(entry->kind) ? VALUES : WORDS;
    if (sc_after_phrase(event, SC_CHANGE_EVENT))
        return CHANGES;
    gboolean is_start = sc_after_phrase(event, "Started") || sc_after_phrase(event, "Dispatched");
    return sc_after_phrase(event, "Submitted") || (is_start && strchr(event, '<')) ? VALUES : WORDS;
}

void sc_wrap_join(ScEntry *entry)
{
    g_autoptr(GArray) breaks = g_steal_pointer(&entry->breaks);
    entry->after_gap = FALSE;
    if (!breaks)
        return;
    Content content = content_of(entry);
    for (guint i = 0; content == VALUES && i < breaks->len; i++) {
        Break at = g_array_index(breaks, Break, i);
        /* The width of a later line is known only if it has kept its indent. */
        if (at.indent > 1 || i == 0)
            learn(&entry->wrapping, at);
    }
    g_autofree char *lines = g_strdup(entry->text->str);
    gsize copied = 0;
    g_string_truncate(entry->text, 0);
    for (guint i = 0; i < breaks->len; i++) {
        Break at = g_array_index(breaks, Break, i);
        g_string_append_len(entry->text, lines + copied, (gssize)(at.offset - copied));
        copied = at.offset;
        if (!entry->text->len)
            continue;
        if (content == CHANGES && !is_full(at.width, entry->wrapping))
            g_string_append_c(entry->text, '\n');
        else if (content == WORDS)
            g_string_append(entry->text,
                            between_words(entry->text, lines + copied, at, entry->wrapping));
        else
            g_string_append(entry->text,
                            between_values(entry->text, lines + copied, at, entry->wrapping));
    }
    g_string_append(entry->text, lines + copied);
}
