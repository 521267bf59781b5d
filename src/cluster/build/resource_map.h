/* Reads the LOCATION of a ResourceMap, such as (2@[h1 h2] 4@[others]). */
#pragma once

#include "cluster/build/entry.h"

/* Adds an instance to the counts of `resource`, and returns it. `value` may be NULL. */
ScInstance *sc_add_instance(ScArena *arena, ScResource *resource, const char *value,
                            gboolean each_host);
/* One row of lshosts -s, lsload -s or bhosts -s. */
typedef struct {
    const ScField *location;
    const char *value; /* NULL if it is not known */
    double free, reserved;
} ScShownInstance;

/* The resource of that name. If there is none yet, it is made with `type`. In resources.c. */
ScResource *sc_resource_named(ScBuilder *builder, const char *name, ScResourceType type);
/* Gives `resource` its instances, and links the hosts to them. After an error it has none. */
void sc_map_resource(const ScEntry *entry, const ScField *location, ScResource *resource);
/* The same for `rows` (ScShownInstance). */
void sc_map_shown_resource(const ScEntry *entry, ScList rows, ScResource *resource);
