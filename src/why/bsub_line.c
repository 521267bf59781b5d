#include "why/bsub_line.h"

#include "base/text.h"
#include "request/option_table.h"

#include <string.h>

enum { MOST_WORDS = 200 };

typedef struct {
    const ScOptionSpec *spec;
    const char *value; /* "" for an option that takes none */
    const char *text;  /* for a shell */
    gboolean used;
} Option;

/* Returns the next shell word with its quotes, and moves `cursor` to the one after it. */
static const char *take_word(ScArena *arena, const char **cursor)
{
    const char *start = *cursor;
    const char *at = start;
    for (char quote = 0; *at && (quote || !g_ascii_isspace(*at)); at++) {
        if (*at == '\\' && at[1] && quote != '\'')
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *at))
            quote = *at;
    }
    *cursor = at + strspn(at, SC_BLANKS);
    return sc_strndup(arena, start, (gsize)(at - start));
}

/* Reads the options at `cursor`, and leaves it at the job's command. */
static gboolean read_typed(ScArena *arena, const char **cursor, ScList *options)
{
    while (**cursor == '-' && !g_str_has_prefix(*cursor, "-- ")) {
        const char *text = take_word(arena, cursor);
        const ScOptionSpec *spec = sc_option_match(text);
        if (!spec || options->length > MOST_WORDS)
            return FALSE;
        const char *value = text + strlen(spec->name);
        if ((spec->flags & SC_OPT_VALUE) && !*value) {
            value = take_word(arena, cursor);
            text = sc_printf(arena, "%s %s", text, value);
        }
        g_autofree char *plain = g_shell_unquote(value, NULL);
        if (!plain)
            return FALSE;
        SC_ADD(arena, options, Option, spec, sc_strdup(arena, plain), text, FALSE);
    }
    return TRUE;
}

static ScList read_wanted(ScArena *arena, ScList words)
{
    ScList options = {0};
    for (guint i = 0; i < words.length; i++) {
        const ScOptionSpec *spec = sc_option_named(words.items[i]);
        const char *value = (spec->flags & SC_OPT_VALUE) ? words.items[++i] : NULL;
        SC_ADD(arena, &options, Option, spec, value ? value : "",
               value ? sc_printf(arena, "%s %s", spec->name, sc_text_shell_word(arena, value))
                     : spec->name,
               FALSE);
    }
    return options;
}

/* Takes the first unused one of `wanted` that is the option `spec`, with `value` unless that is
 * NULL. */
static const Option *take_option(ScList wanted, const ScOptionSpec *spec, const char *value)
{
    SC_EACH (Option, option, wanted) {
        if (!option->used && option->spec == spec &&
            (!value || g_str_equal(value, option->value))) {
            option->used = TRUE;
            return option;
        }
    }
    return NULL;
}

ScList sc_bsub_line(ScArena *arena, const char *typed, ScList options)
{
    ScList given = {0};
    const char *rest = typed + strspn(typed, SC_BLANKS);
    if (!read_typed(arena, &rest, &given))
        return (ScList){0};
    ScList wanted = read_wanted(arena, options);
    SC_EACH (Option, option, given)
        option->used = take_option(wanted, option->spec, option->value) != NULL;
    ScList pieces = sc_list_of(arena, "bsub");
    SC_EACH (const Option, option, given) {
        const Option *shown = option->used ? option : take_option(wanted, option->spec, NULL);
        if (shown)
            sc_list_add(arena, &pieces, shown->text);
    }
    SC_EACH (const Option, option, wanted) {
        if (!option->used)
            sc_list_add(arena, &pieces, option->text);
    }
    if (*rest)
        sc_list_add(arena, &pieces, sc_strdup(arena, rest));
    return pieces;
}
