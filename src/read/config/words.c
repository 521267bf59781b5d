/* Splits one line of configuration into its comment, key, value or cells. */
#include "read/config/words.h"

#include "read/words.h"

#include <string.h>

char *sc_config_skip_blanks(const char *text)
{
    while (g_ascii_isspace(*text))
        text++;
    return (char *)text;
}

char *sc_after_keyword(const char *text, const char *keyword)
{
    text = sc_after_prefix(text, keyword);
    return !text || g_ascii_isalnum(*text) || *text == '_' ? NULL : sc_config_skip_blanks(text);
}

const char *sc_section_marker(const char *line, const char *keyword)
{
    const char *name = sc_after_keyword(line, keyword);
    return name && (!*name || sc_is_keyword(name)) ? name : NULL;
}

/* A GPU's model and memory are joined by "#", as in gmodel=K80#12G. */
static gboolean joins_gpu_memory(const char *line, const char *hash)
{
    const char *model = hash;
    while (model > line && (g_ascii_isalnum(model[-1]) || strchr("_-.", model[-1])))
        model--;
    gsize length = strlen("gmodel=");
    return g_ascii_isdigit(hash[1]) && (gsize)(model - line) >= length &&
           g_ascii_strncasecmp(model - length, "gmodel=", length) == 0;
}

/* The quote that closes the one at `at`, or `at` itself if that opens nothing. */
static char *skip_quoted(const char *line, char *at)
{
    gboolean is_apostrophe = *at == '\'' && at > line && g_ascii_isalnum(at[-1]);
    char *closing = is_apostrophe ? NULL : strchr(at + 1, *at);
    return closing ? closing : at;
}

/* A "#" in quotes or brackets is text, provided that they close on this line. */
static char *find_comment(char *line)
{
    char *in_brackets = NULL;
    int depth = 0;
    for (char *at = line; *at; at++) {
        if (*at == '"' || *at == '\'') {
            at = skip_quoted(line, at);
        } else if (*at == '(' || *at == '[') {
            depth++;
        } else if ((*at == ')' || *at == ']') && depth > 0) {
            in_brackets = --depth == 0 ? NULL : in_brackets;
        } else if (*at == '#' && !in_brackets && !joins_gpu_memory(line, at)) {
            if (depth == 0)
                return at;
            in_brackets = at;
        }
    }
    return in_brackets;
}

gsize sc_cut_comment(char *line)
{
    const char *comment = strchr(line, '#') ? find_comment(line) : NULL;
    gsize length = comment ? (gsize)(comment - line) : strlen(line);
    while (length > 0 && g_ascii_isspace(line[length - 1]))
        length--;
    line[length] = '\0';
    return length;
}

static gsize keyword_length(const char *text)
{
    if (!g_ascii_isalpha(*text) && *text != '_')
        return 0;
    gsize length = 1;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '/' ||
           text[length] == '.' || text[length] == '-')
        length++;
    return length;
}

gboolean sc_is_keyword(const char *text)
{
    return *text && !text[keyword_length(text)];
}

char *sc_to_upper(char *text)
{
    for (char *at = text; *at; at++) {
        if (g_ascii_islower(*at))
            *at = g_ascii_toupper(*at);
    }
    return text;
}

gboolean sc_is_assignment(const char *line)
{
    gsize length = keyword_length(line);
    return length > 0 && *sc_config_skip_blanks(line + length) == '=';
}

char *sc_cut_assignment(char *line)
{
    gsize length = keyword_length(line);
    char *value = sc_config_skip_blanks(sc_config_skip_blanks(line + length) + 1);
    line[length] = '\0';
    sc_to_upper(line);
    return value;
}

/* Only parentheses count here: a description may hold any other mark unpaired. */
static char *parenthesised_end(char *at, gboolean *unclosed)
{
    for (int depth = 0; *at; at += 1 + strcspn(at + 1, "()")) {
        depth += *at == '(' ? 1 : -1;
        if (depth == 0)
            return at;
    }
    *unclosed = TRUE;
    return at;
}

static char *bare_end(char *at, gboolean *unclosed)
{
    int depth = 0;
    for (const char *start = at; *at && (depth > 0 || !g_ascii_isspace(*at)); at++) {
        if (*at == '"')
            at = skip_quoted(start, at);
        else
            depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    }
    *unclosed = depth > 0;
    return at;
}

void sc_cut_row(char *line, ScRow *row)
{
    row->count = 0;
    row->unclosed = FALSE;
    for (char *at = sc_config_skip_blanks(line); *at; row->count++) {
        ScCell cell = {at, *at == '('};
        char *end = cell.parenthesised ? parenthesised_end(at, &row->unclosed)
                                       : bare_end(at, &row->unclosed);
        at = sc_config_skip_blanks(end + (*end != '\0'));
        *end = '\0';
        if (cell.parenthesised)
            cell.text = g_strchomp(sc_config_skip_blanks(cell.text + 1));
        if (row->count < SC_MAX_COLUMNS)
            row->cells[row->count] = cell;
    }
}

gboolean sc_ends_inside_line(const char *text)
{
    const char *end = text + strlen(text);
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return end > text && end[-1] != '\n' && end[-1] != '\r';
}
