/* The hosts of a real cluster all differ a little, in their totals of memory and in the slots in
 * use. These coarser classes ignore both, so that a job looks at them only where they matter. */
#pragma once

#include "cluster/state.h"

/* Hosts whose specs are equal but for `capacity`, `used`, and whether they are open or busy. */
typedef struct {
    guint index;  /* in the state's `host_kinds` */
    ScList sizes; /* ScHostSpec: one for each `capacity` that occurs, the least memory first */
    /* If there are more than two sizes: the lowest and the highest figures among them. */
    const ScHostSpec *smallest, *largest;
} ScHostKind;

/* Hosts of one kind that belong to the same queues and limits. */
typedef struct {
    const ScHostKind *kind;
    ScList groups;      /* ScAlikeHosts, in the order of their first hosts */
    guint host, count;  /* the first host, and the number of hosts */
    ScHostSpec largest; /* the first host's spec, with the highest of each `capacity` */
} ScHostFamily;

/* Raises each `capacity` of `spec` to that of `other`, where that is higher. */
static inline void sc_host_spec_raise(ScHostSpec *spec, const ScHostSpec *other)
{
    for (int i = 0; i < SC_CAPACITIES; i++) {
        if (other->capacity[i].max > spec->capacity[i].max)
            spec->capacity[i] = other->capacity[i];
    }
}
