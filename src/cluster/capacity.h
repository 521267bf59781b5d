/* The built-in resources of which each host has a total, such as memory. A job reserves them with
 * rusage, select can test them, and limits can cap them. */
#pragma once

typedef enum { SC_MEMORY, SC_SWAP, SC_TMP, SC_CAPACITIES } ScCapacityId;

typedef struct {
    ScCapacityId id;        /* the index into a host's `capacity` */
    const char *name;       /* in rusage and in select: what is free */
    const char *total_name; /* in select: the host's total */
    const char *key;        /* of that total in a record about the host */
    const char *word;       /* for people */
} ScCapacity;

extern const ScCapacity sc_capacities[SC_CAPACITIES];
/* By either of its names; NULL for any other resource. */
const ScCapacity *sc_capacity_named(const char *name);
