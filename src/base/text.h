/* Users' text: making it safe to show, quoting it, and guessing what a mistyped word meant. */
#ifndef SC_BASE_TEXT_H
#define SC_BASE_TEXT_H

#include "base/arena.h"

#define SC_BLANKS " \t\r\n\f\v"

/* Inline, unlike GLib's: large files are compared letter by letter. */
static inline char sc_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

/* Appends `length` bytes with control characters, invisible ones and invalid UTF-8 spelt out. */
void sc_text_append_visible(GString *out, const char *text, gsize length);
/* Terminal columns taken by `length` bytes of visible text. */
gsize sc_text_width(const char *text, gsize length);
/* The first `length` bytes in double quotes, shortened if they would swamp a message. */
const char *sc_text_quote_part(ScArena *arena, const char *text, gsize length);
const char *sc_text_quote(ScArena *arena, const char *text);
/* One shell word, quoted only when it must be, and free of control characters. */
const char *sc_text_shell_word(ScArena *arena, const char *text);

/* The words of `text`, as a list of strings. */
ScList sc_text_split(ScArena *arena, const char *text, const char *separators);

/* If `text` starts with a dash, quote or blank that a word processor or web page put in place of
 * an ASCII one, returns the ASCII text ("" for an invisible mark) and sets its length in bytes. */
const char *sc_text_typographic(const char *text, gsize *length);
/* Sets `out` to `length` bytes of pasted text, with those characters replaced by ASCII and with the
 * colour codes of terminals removed. */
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

/* Whether a shell would find `wanted` in `command` outside quotes. */
gboolean sc_text_has_unquoted(const char *command, char wanted);

/* The candidate that `word` is most likely a slip for, or NULL. `candidates` ends in NULL. */
const char *sc_text_nearest(const char *word, const char *const *candidates);
/* "a, b or c". */
const char *sc_text_either(ScArena *arena, const char *const *words);

#endif
