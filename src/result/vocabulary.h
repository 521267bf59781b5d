/* What a scheduler calls LSF's slots, hosts and tasks. */
#ifndef SC_RESULT_VOCABULARY_H
#define SC_RESULT_VOCABULARY_H

#include "base/arena.h"

typedef struct {
    const char *slot, *host, *queue, *task;
} ScNouns;

/* One of slotcalc's own sentences with these nouns in it. What stands in double quotes or brackets
 * is the user's, and is left alone. Either argument may be NULL. */
const char *sc_nouns_apply(ScArena *arena, const ScNouns *nouns, const char *sentence);

#endif
