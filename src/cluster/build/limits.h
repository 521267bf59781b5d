/* The keywords of a Limit section. The columns of blimits have the same names. */
#pragma once

#include "cluster/build/entry.h"

/* A keyword that gives an amount, such as SLOTS or MEM. */
typedef struct {
    const char *key;
    ScLimited limited;
    const char *resource; /* "mem", "swp" or "tmp" for a size; otherwise NULL */
    /* Sets the amount of `limit`, a copy that has all else filled in, and adds it to the state. */
    void (*read)(const ScEntry *entry, const ScField *field, ScLimit limit);
} ScLimitKeyword;

/* NULL if `key` is not such a keyword. */
const ScLimitKeyword *sc_limit_keyword(const char *key);

/* For each consumer and then for hosts: the keyword for a shared limit, and its PER_ form. */
extern const char *const sc_consumer_keys[SC_CONSUMERS + 1][2];

/* The host whose MXJ the limit replaces, or SC_UNLISTED. */
guint sc_limit_replaced_host(const ScClusterState *state, const ScLimit *limit);
/* Whether to apply a limit that saved output shows, and that lsb.resources lacks. It may have been
 * removed since then, or LSF may not have read the file again. Notes that the two disagree. */
gboolean sc_limit_outlives_configuration(const ScEntry *entry);
