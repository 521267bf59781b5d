#include "read/tickets/markup.h"

#include "base/text.h"
#include "read/jobs/wrapped_lines.h"
#include "read/words.h"

#include <string.h>

enum { LONGEST_ENTITY = 10, LONGEST_MARK = 200, DECIMAL = 10, HEXADECIMAL = 16 };

/* Returns the character of the entity with this name, such as "lt" or "#60"; or 0. */
static gunichar entity_character(const char *name)
{
    static const char *const named[][2] = {
        {"lt", "<"},     {"gt", ">"},     {"amp", "&"},    {"quot", "\""},  {"apos", "'"},
        {"nbsp", " "},   {"ensp", " "},   {"emsp", " "},   {"ndash", "-"},  {"mdash", "-"},
        {"minus", "-"},  {"lsquo", "'"},  {"rsquo", "'"},  {"ldquo", "\""}, {"rdquo", "\""},
        {"lbrack", "["}, {"rbrack", "]"}, {"lsqb", "["},   {"rsqb", "]"},   {"lpar", "("},
        {"rpar", ")"},   {"num", "#"},    {"equals", "="}, {"sol", "/"},    {NULL, NULL}};
    if (*name != '#')
        return (guchar)*sc_text_lookup(named, name, "");
    gboolean hex = name[1] == 'x';
    guint64 code = 0;
    g_ascii_string_to_unsigned(name + 1 + hex, hex ? HEXADECIMAL : DECIMAL, 1, G_MAXINT32, &code,
                               NULL);
    return g_unichar_validate((gunichar)code) ? (gunichar)code : 0;
}

/* `text` follows a "&". Appends the entity's character, and returns what follows the entity. */
static const char *take_entity(GString *out, const char *text)
{
    gunichar character = '&';
    /* A text that was escaped twice has "&amp;lt;". */
    while (character == '&') {
        gsize length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "#");
        if (text[length] != ';' || length > LONGEST_ENTITY)
            break;
        g_autofree char *name = g_ascii_strdown(text, (gssize)length);
        if (!entity_character(name))
            break;
        character = entity_character(name);
        text += length + 1;
    }
    g_string_append_unichar(out, character);
    return text;
}

static void remove_escapes(GString *line)
{
    g_autofree char *text = g_strdup(line->str);
    const char *first = sc_text_unquote(text, G_MAXUINT).text;
    g_string_truncate(line, 0);
    for (const char *at = text; *at;) {
        if (*at == '&') {
            at = take_entity(line, at + 1);
            continue;
        }
        /* Two backslashes stay, because JSON needs them. */
        if (at[0] == '\\' && at[1] == '\\')
            g_string_append_c(line, *at++);
        else if (at[0] == '\\' && at[1] && (strchr("[]{}()<>_*+-=!|.~&", at[1]) || at == first))
            at += g_ascii_ispunct(at[1]);
        g_string_append_c(line, *at++);
    }
}

/* Returns the length of Jira's "{code}", "{code:bash}" or the like at `text`, or 0. */
static gsize jira_mark_length(const char *text)
{
    static const char *const names[] = {"{code", "{noformat", "{quote", "{panel", "{color"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *after = sc_after_prefix(text, names[i]);
        const char *end = after && (*after == ':' || *after == '}')
                              ? g_strstr_len(after, LONGEST_MARK, "}")
                              : NULL;
        if (end)
            return (gsize)(end + 1 - text);
    }
    return 0;
}

/* Returns the length of a mark at `text` that begins or ends a block, or 0. */
static gsize block_mark_length(const char *text, gboolean is_first)
{
    if (*text == '{')
        return jira_mark_length(text);
    if (*text == '[' &&
        (sc_after_prefix(text, "[/code]") || (is_first && sc_after_prefix(text, "[code]"))))
        return strcspn(text, "]") + 1;
    if (!g_str_has_prefix(text, "```") && !(is_first && g_str_has_prefix(text, "~~~")))
        return 0;
    gsize fence = strspn(text, "`~");
    gsize named = fence + strspn(text + fence, G_CSET_a_2_z "-");
    return *sc_skip_blanks(text + named) ? fence : named;
}

static void remove_block_marks(GString *line)
{
    g_autofree char *text = g_strdup(line->str);
    const char *at = sc_text_unquote(text, G_MAXUINT).text;
    gsize margin = (gsize)(at - text);
    gboolean has_text = FALSE;
    g_string_truncate(line, margin);
    while (*at) {
        /* "${code}" is a shell variable. */
        gsize length = at > text && at[-1] == '$' ? 0 : block_mark_length(at, !has_text);
        if (!length) {
            has_text |= !sc_is_blank(*at);
            g_string_append_c(line, *at++);
            continue;
        }
        at += length;
        if (has_text && *sc_skip_blanks(at))
            g_string_append_len(g_string_append_c(line, '\n'), text,
                                margin <= LONGEST_MARK && memchr(text, '>', margin) ? (gssize)margin
                                                                                    : 0);
        has_text = FALSE;
    }
}

/* Writes Jira's {{code}} as Markdown's `code`. */
static void replace_double_braces(GString *line)
{
    g_autofree char *text = g_strdup(line->str);
    const char *rest = text;
    g_string_truncate(line, 0);
    for (const char *open = NULL, *close = NULL;
         (open = strstr(rest, "{{")) && (close = strstr(open, "}}"));) {
        if (open > text && !strchr(" \t(>:", open[-1]))
            break;
        close += strspn(close, "}") - strlen("}}");
        g_string_append_c(g_string_append_len(line, rest, open - rest), '`');
        g_string_append_c(g_string_append_len(line, open + 2, close - open - 2), '`');
        rest = close + 2;
    }
    g_string_append(line, rest);
}

/* Removes backticks round a whole line, or round several lines. Those inside a sentence stay,
 * because they show where a command or a reason ends. */
static void remove_backticks(GString *line, gboolean *in_backticks)
{
    gsize start = (gsize)(sc_text_unquote(line->str, G_MAXUINT).text - line->str);
    gsize opening = strspn(line->str + start, "`");
    const char *closing = strchr(line->str + start + opening, '`');
    if (closing && (!(opening || *in_backticks) || closing[strspn(closing, "` \t")]))
        return;
    if (closing)
        g_string_truncate(line, (gsize)(closing - line->str));
    g_string_erase(line, (gssize)start, (gssize)opening);
    *in_backticks = !closing;
}

static void replace_all(GString *line, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace(regex, line->str, -1, 0, replacement, 0, NULL);
    if (text)
        g_string_assign(line, text);
}

#define STAMP "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) \\w{3} +\\d+ [\\d: ]{5,13}: "
#define HEADING "(?:PENDING REASONS|SCHEDULING PARAMETERS|(?:RESOURCE|GPU) REQUIREMENT DETAILS):"

/* Whether parts of a listing share this line with each other, or with the author's words. */
static gboolean has_lost_breaks(const char *text)
{
    const char *heading = strstr(text, "PENDING REASONS:");
    const char *submitted = strstr(text, ": Submitted from host");
    const char *job = strstr(text, "Job <");
    return (heading && *sc_skip_blanks(heading + strlen("PENDING REASONS:"))) ||
           (job && ((submitted && submitted > job) || (job > text && strstr(job, ">, Status <"))));
}

/* A chat or a web form may join the lines of bjobs -l. */
static void restore_breaks(GString *line)
{
    replace_all(line,
                "(?<=[^\\s>]|[^\\s>]>) +(?=Job <[][\\d]+>, (?:User|Job Name) <|" STAMP "|" HEADING
                "|(?<!LIMIT )(?:[A-Z]+LIMIT +)+\\d|Combined: |Effective: )|(" HEADING ") +",
                "\\1\n");
}

static void remove_marks(GString *line, gboolean *in_backticks)
{
    if (strstr(line->str, "**"))
        replace_all(line, "(?<![^\\s>])\\*\\*([\\w$#-][^*]*(?<![\\s/]))\\*\\*(?![\\w/*])", "\\1");
    if (strpbrk(line->str, "&\\"))
        remove_escapes(line);
    if (!strpbrk(line->str, "{`~") && !strstr(line->str, "code]"))
        return;
    remove_block_marks(line);
    /* The job's own command, which bjobs shows, may have braces and backticks too. */
    gboolean continues = sc_text_unquote(line->str, G_MAXUINT).indent >= SC_CONTINUATION_INDENT;
    if (!continues && strstr(line->str, "{{"))
        replace_double_braces(line);
    if (strchr(line->str, '`') && (!continues || *in_backticks))
        remove_backticks(line, in_backticks);
}

void sc_markup_remove(GString *line, gboolean *in_backticks)
{
    remove_marks(line, in_backticks);
    for (char *at = line->str; (at = strstr(at, "bsub\t")); at++)
        at[strlen("bsub")] = ' ';
    ScMailLine plain = sc_text_unquote(line->str, G_MAXUINT);
    if (plain.indent < SC_CONTINUATION_INDENT && has_lost_breaks(plain.text))
        restore_breaks(line);
}
