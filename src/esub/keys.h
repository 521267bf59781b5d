/* The lines of the files that bsub and the esubs share, and the keys in them. */
#pragma once

#include "base/arena.h"

typedef enum { SC_KEY_STRING, SC_KEY_NUMBER, SC_KEY_SWITCH } ScEsubKeyType;

typedef struct {
    const char *name; /* such as LSB_SUB3_APP */
    ScEsubKeyType type;
    const char *option; /* bsub's option, if it takes the value as it is; else NULL */
} ScEsubKey;

/* The keys that slotcalc reads. The last has no name. */
extern const ScEsubKey sc_esub_keys[];

/* What follows LSB_SUB_, LSB_SUB2_, LSF_SUB4_ and so on; NULL if `name` is not of that form. The
 * functions below take this short form. */
const char *sc_esub_short_key(const char *name);
/* Returns NULL for a key that slotcalc does not read. */
const ScEsubKey *sc_esub_key_find(const char *key);
/* Whether the key is for an option that could change the verdict but is not read. */
gboolean sc_esub_key_is_unevaluated(const char *key);
/* Removes the quotes of the key's value, in place. Returns NULL if they do not match, which happens
 * when a value takes several lines. */
char *sc_esub_unquote(const char *key, char *value);
