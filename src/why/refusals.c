#include "why/refusals.h"

#include <string.h>

#define NAMES SC_REFUSAL_NAMES
#define INNER SC_REFUSAL_INNER
#define ALONE SC_REFUSAL_ALONE
#define RETRIES SC_REFUSAL_RETRIES
#define PASSES SC_REFUSAL_PASSES
#define ESUB SC_REFUSAL_ESUB
#define OF_USER SC_REFUSAL_OF_USER
#define OF_QUEUE SC_REFUSAL_OF_QUEUE
/* clang-format off */
#define CODE(name) {.code = SC_CODE_##name, .side = SC_EITHER_SIDE}
#define ABOVE(name) {.code = SC_CODE_##name, .side = SC_ABOVE_LIMIT}
#define BELOW(name) {.code = SC_CODE_##name, .side = SC_BELOW_LIMIT}
#define LIMIT(name, keyword) {.code = SC_CODE_##name, .limit = (keyword), .side = SC_EITHER_SIDE}
#define OR_ELSE(name, keyword) {.code = SC_CODE_##name, .limit = (keyword), .side = SC_EITHER_SIDE, .is_last_resort = TRUE}
#define ERROR_IN(name) {.option = (name), .side = SC_EITHER_SIDE}
#define NO_CAUSE {{.side = SC_NO_CAUSE}}
/* clang-format on */

static const ScRefusalKind kinds[] = {
#include "why/refusals.def"
};

/* If `text` begins with the words up to the next "|", returns what follows them. */
static const char *after_wrapped(const char *text, const char *words)
{
    for (; *words && *words != '|'; words++) {
        if (*words == ' ')
            continue;
        while (g_ascii_isspace(*text))
            text++;
        if (g_ascii_tolower(*text) != g_ascii_tolower(*words))
            return NULL;
        text++;
    }
    return text;
}

const char *sc_find_wrapped(const char *text, const char *words, const char **end)
{
    const char first[] = {g_ascii_tolower(*words), g_ascii_toupper(*words), '\0'};
    for (const char *at = text; (at = strpbrk(at, first)); at++) {
        const char *after = at > text && g_ascii_isalnum(at[-1]) ? NULL : after_wrapped(at, words);
        if (after && end)
            *end = after;
        if (after)
            return at;
    }
    return NULL;
}

const ScRefusalKind *sc_refusal_kind(const char *text, const char **start, const char **end)
{
    for (const ScRefusalKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        for (const char *words = kind->words; words; words = strchr(words, '|')) {
            words += *words == '|';
            const char *at = sc_find_wrapped(text, words, end);
            if (at && start)
                *start = at;
            if (at)
                return kind;
        }
    }
    return NULL;
}
