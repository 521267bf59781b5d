/* Every option of bsub, as of LSF 10.1 Fix Pack 14. */
#pragma once

#include <glib.h>

enum {
    SC_OPT_VALUE = 1 << 0,       /* takes a value, in the next word or directly after its name */
    SC_OPT_REPEATS = 1 << 1,     /* every occurrence counts; otherwise the last wins */
    SC_OPT_FIRST_WINS = 1 << 2,  /* if it is repeated, the first occurrence counts */
    SC_OPT_EVALUATED = 1 << 3,   /* affects the verdict */
    SC_OPT_UNEVALUATED = 1 << 4, /* changes the job's size in a way slotcalc does not work out */
    SC_OPT_NOT_IN_PACK = 1 << 5,
    SC_OPT_NUMERIC = 1 << 6, /* its value starts with a digit */
    SC_OPT_FILE_OF_OPTIONS = 1 << 7,
    SC_OPT_SUBMITS_NOTHING = 1 << 8,
};

typedef struct {
    const char *name;     /* with its dash */
    const char *json_key; /* its alias in a -json file, or NULL */
    guint flags;
} ScOptionSpec;

/* The option that `word` is, or else the longest one that it starts with and that takes a value.
 * NULL if there is neither. */
const ScOptionSpec *sc_option_match(const char *word);
const ScOptionSpec *sc_option_named(const char *name);
/* `key` is a name without its dash, or an alias. */
const ScOptionSpec *sc_option_for_json_key(const char *key);
/* The name, or the JSON alias, that `word` may be a typo for; or NULL. */
const char *sc_option_nearest(const char *word, gboolean json);
/* Whether `word` is an option whose value is the next word. */
gboolean sc_option_takes_next(const char *word);
