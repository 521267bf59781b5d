/* Finds words in a line of output. */
#include "read/words.h"

const char *sc_skip_blanks(const char *text)
{
    while (sc_is_blank(*text))
        text++;
    return text;
}

gsize sc_word_length(const char *text)
{
    return strcspn(text, " \t");
}

const char *sc_next_word(const char *text)
{
    return sc_skip_blanks(text + sc_word_length(text));
}

const char *sc_after_prefix(const char *text, const char *prefix)
{
    for (; *prefix; prefix++) {
        if (*prefix == ' ' && sc_is_blank(*text))
            text = sc_skip_blanks(text);
        else if (*text == *prefix || (g_ascii_isalpha(*text) && (*text ^ *prefix) == 'a' - 'A'))
            text++;
        else
            return NULL;
    }
    return text;
}

const char *sc_after_words(const char *text, const char *words)
{
    const char *rest = sc_after_prefix(text, words);
    return rest && (!*rest || sc_is_blank(*rest)) ? sc_skip_blanks(rest) : NULL;
}

gboolean sc_has_word(const char *text, const char *words)
{
    for (; *text; text = sc_next_word(text)) {
        if (sc_after_words(text, words))
            return TRUE;
    }
    return FALSE;
}

/* Whether `wanted` is a letter, and `c` is not that letter in either case. */
static gboolean differ_in_letter(char c, char wanted)
{
    return wanted >= 'A' && ((c ^ wanted) & ~('a' - 'A'));
}

gboolean sc_starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        if (!differ_in_letter(*text, **prefixes) && sc_after_prefix(text, *prefixes))
            return TRUE;
    }
    return FALSE;
}
