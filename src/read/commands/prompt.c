/* Recognises shell prompts, and parses the query commands typed at them. */
#include "read/commands/prompt.h"

#include "base/text.h"
#include "read/words.h"

#include <string.h>

enum { LONGEST_PROMPT = 200, LONGEST_COMMAND = 8192 };

/* Returns the name of the query command with which `text` begins, or NULL. */
static const char *query_at(const ScCommandReader *readers, const char *text)
{
    gsize length = 0;
    while (g_ascii_islower(text[length]))
        length++;
    if (!length || !strchr(" \t|;", text[length]))
        return NULL;
    for (; readers->command; readers++) {
        if (*text == *readers->command && strncmp(text, readers->command, length) == 0 &&
            !readers->command[length])
            return readers->command;
    }
    return NULL;
}

static gboolean selects_output(const ScCommandReader *readers, const char *command,
                               const char *option)
{
    for (; readers->command; readers++) {
        if (!readers->option || strcmp(readers->command, command) != 0)
            continue;
        g_auto(GStrv) words = g_strsplit(readers->option, " ", -1);
        if (g_strv_contains((const char *const *)words, option))
            return TRUE;
    }
    return FALSE;
}

/* Whether the text before the sign at `sign` is "", "bash-4.2", "[ann@login ~]" or the like. */
static gboolean is_prompt(const char *line, const char *sign)
{
    gsize length = (gsize)(sign - line);
    gsize first_word = MIN(sc_word_length(line), length);
    if (sign[1] && !sc_is_blank(sign[1]))
        return FALSE;
    if (length == 0)
        return *sign != '#';
    if (memchr(line, '@', first_word) || *line == '[' || *line == '(')
        return memchr(line, '@', length) || *sign == '$';
    return first_word == length && g_ascii_isalpha(*line) && strcspn(line, "|,;=[") > length;
}

const char *sc_prompt_command(const ScCommandReader *readers, const char *line)
{
    if (query_at(readers, line))
        return strchr(".,:?", line[strlen(line) - 1]) ? NULL : line;
    const char *sign = strpbrk(line, "$#%>");
    if (!sign || sign - line > LONGEST_PROMPT)
        return NULL;
    const char *command = sc_skip_blanks(sign + 1);
    return query_at(readers, command) || is_prompt(line, sign) ? command : NULL;
}

static void read_format(ScQuery *query, const char *format)
{
    for (const char *field = sc_skip_blanks(format); *field; field = sc_next_word(field)) {
        if (sc_after_prefix(field, "delimiter=") || query->fields == SC_MAX_COLUMNS)
            return;
        const char *colon = memchr(field, ':', sc_word_length(field));
        const char *digits = colon ? colon + 1 + (colon[1] == '-') : "";
        guint64 width = g_ascii_isdigit(*digits) ? g_ascii_strtoull(digits, NULL, 10) : 0;
        query->widths[query->fields++] = (guint8)MIN(width, G_MAXUINT8);
    }
}

/* A word that is not known to change only the layout is assumed to be a filter. */
static void read_arguments(const ScCommandReader *readers, ScQuery *query, char **words)
{
    static const char *const layouts[] = {"-T",    "-aff", "-alloc",      "-cname",
                                          "-json", "2>&1", "2>/dev/null", NULL};
    for (; *words; words++) {
        const char *word = *words;
        if (strcmp(word, "-o") == 0 && words[1])
            read_format(query, *++words);
        else if (word[0] == '-' && word[1] && !word[1 + strspn(word + 1, "alrwX")])
            query->wide |= strchr(word, 'w') != NULL;
        else if (g_str_equal(word, "-gpu") || g_str_equal(word, "-gpuload"))
            query->gpus_only = TRUE;
        else if (!g_strv_contains(layouts, word) && !selects_output(readers, query->name, word))
            query->partial = TRUE;
    }
}

ScQuery sc_query_parse(const ScCommandReader *readers, const char *command)
{
    ScQuery query = {.piped = sc_text_has_unquoted(command, '|')};
    query.partial = query.piped;
    g_auto(GStrv) words = NULL;
    if (strlen(command) > LONGEST_COMMAND || !g_shell_parse_argv(command, NULL, &words, NULL)) {
        query.name = query_at(readers, command);
        query.partial |= query.name != NULL;
        return query;
    }
    /* The command may follow a directory, variables, sudo or ssh. */
    for (char **word = words; *word && !query.name; word++) {
        const char *slash = strrchr(*word, '/');
        const char *base = slash ? slash + 1 : *word;
        query.name = query_at(readers, base);
        if (query.name) {
            query.partial |= strcmp(base, query.name) != 0;
            read_arguments(readers, &query, word + 1);
        }
    }
    return query;
}
