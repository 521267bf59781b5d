/* Lists of hosts as the configuration and -m write them: names, groups, all, ~, * and [1-10]. */
#pragma once

#include "cluster/state.h"

typedef void ScNameVisitor(const char *name, void *data);

typedef enum { SC_PATTERN_OK, SC_PATTERN_MALFORMED, SC_PATTERN_TOO_LARGE } ScPatternStatus;

/* How many names `pattern` stands for; negative if it is malformed. */
gint64 sc_host_pattern_count(const char *pattern);
/* Calls `visit` for each name that the ranges in `pattern` stand for, unless it fails. */
ScPatternStatus sc_host_pattern_expand(const char *pattern, ScNameVisitor *visit, void *data);

/* Adds what one word stands for to `set`. `*known` is cleared if it names nothing that is known. */
ScPatternStatus sc_host_list_add(const ScClusterState *state, ScHostSet *set, const char *word,
                                 gboolean *known);
/* The hosts that the `words` of a list mark with "!". */
ScFirstHosts sc_host_list_first_hosts(ScArena *arena, const ScClusterState *state, ScList words);
