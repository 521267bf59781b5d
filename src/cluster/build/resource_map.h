/* Reads the LOCATION of a ResourceMap, such as (2@[h1 h2] 4@[others]). */
#pragma once

#include "cluster/build/entry.h"

/* Adds an instance to the counts of `resource`, and returns it. `value` may be NULL. */
ScInstance *sc_add_instance(ScArena *arena, ScResource *resource, const char *value,
                            gboolean each_host);
/* Gives `resource` its instances, and links the hosts to them. After an error it has none. */
void sc_map_resource(const ScEntry *entry, const ScField *location, ScResource *resource);
