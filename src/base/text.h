/* Text that users wrote: showing it safely, quoting it, cleaning a paste, and correcting typos. */
#pragma once

#include "base/arena.h"

/* As g_str_equal, but quicker for the short names of a table. */
static inline gboolean sc_text_is(const char *a, const char *b)
{
    for (; *a == *b; a++, b++) {
        if (!*a)
            return TRUE;
    }
    return FALSE;
}

#define SC_BLANKS " \t\r\n\f\v"
/* What people write before a name to exclude it. */
#define SC_NOT_SIGNS "~!^"

/* Appends `length` bytes, with escapes for control characters, invisible ones and invalid UTF-8. */
void sc_text_append_visible(GString *out, const char *text, gsize length);
/* Returns how many columns of a terminal `length` bytes of visible text take. */
gsize sc_text_width(const char *text, gsize length);
/* Returns the first `length` bytes in double quotes, shortened if too long for a message. */
const char *sc_text_quote_part(ScArena *arena, const char *text, gsize length);
const char *sc_text_quote(ScArena *arena, const char *text);
/* Returns `text` as one word for bash and tcsh, without control characters. It is quoted only if
 * that is needed. */
const char *sc_text_shell_word(ScArena *arena, const char *text);

/* Returns a new hash table with string keys, which lives as long as `arena`. */
GHashTable *sc_text_table(ScArena *arena);
/* Returns the words of `text` as a list of strings. */
ScList sc_text_split(ScArena *arena, const char *text, const char *separators);

/* If `text` starts with a dash, quote or blank that a word processor or web page put in place of
 * an ASCII one, returns the ASCII text ("" for an invisible mark) and sets its length in bytes. */
const char *sc_text_typographic(const char *text, gsize *length);
/* Sets `out` to `length` bytes of pasted text, with those characters replaced by ASCII and with the
 * colour codes of terminals removed. They must be whole lines of a string. */
void sc_text_clean(GString *out, const char *text, gsize length);
/* Returns `text` cleaned in the same way, and without typographic quotes round the whole of it. */
const char *sc_text_plain(ScArena *arena, const char *text);

/* A line of a mail, without the blanks and the ">" signs that it begins with. */
typedef struct {
    const char *text;
    gsize indent; /* the column at which `text` starts */
    guint quotes; /* how many ">" signs were removed */
} ScMailLine;

/* Removes at most `max_quotes` of the ">" signs, because the text itself may begin with one. */
ScMailLine sc_text_unquote(const char *text, guint max_quotes);

/* Returns what follows the last `mark` in `text`, or all of `text` if it has none. */
const char *sc_text_after_last(const char *text, char mark);
/* Returns the value of `key` in `pairs`, which end in two NULLs, or else `otherwise`. */
const char *sc_text_lookup(const char *const pairs[][2], const char *key, const char *otherwise);
/* Whether a shell would find `wanted` in `command` outside quotes. */
gboolean sc_text_has_unquoted(const char *command, char wanted);

/* Returns the candidate that `word` is probably a typo of, or NULL. `candidates` ends in NULL. */
const char *sc_text_nearest(const char *word, const char *const *candidates);
/* Joins `words`, which end in NULL, as "a, b or c". */
const char *sc_text_either(ScArena *arena, const char *const *words);
