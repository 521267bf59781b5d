/* Finds words in a line of output, without copying them. Letter case is ignored. */
#pragma once

#include <glib.h>
#include <string.h>

static inline gboolean sc_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

const char *sc_skip_blanks(const char *text);
gsize sc_word_length(const char *text);
/* Returns the word after the one at `text`, or the end of the line. */
const char *sc_next_word(const char *text);
/* If `text` begins with `prefix`, returns what follows it; otherwise NULL. A blank in `prefix`
 * matches any number of blanks. */
const char *sc_after_prefix(const char *text, const char *prefix) __attribute__((nonnull));
/* The same, but only whole words match, and the result points at the next word. */
const char *sc_after_words(const char *text, const char *words);
gboolean sc_has_word(const char *text, const char *words);
/* Whether `text` begins with one of the `prefixes`, which end in NULL. */
gboolean sc_starts_with_any(const char *text, const char *const *prefixes);
