/* Which queue instances accept a job, and how many of its slots their consumables allow. */
#pragma once

#include "sched/gridengine_cluster/ask.h"

/* A number of slots, and the resource that allows no more; NULL if that is "slots" itself. */
typedef struct {
    gint64 slots;
    const ScGridDemand *bound_by;
} ScGridRoom;

/* Which places give values to resources. A job must be within the values of all three. */
typedef enum { SC_GRID_OF_QUEUE, SC_GRID_OF_HOST, SC_GRID_OF_CLUSTER, SC_GRID_LEVELS } ScGridLevel;

/* Whether an item of -q, such as "all.q" or "*@@big", names the instance. */
ScTruth sc_grid_queue_matches(const ScGrid *grid, const ScGridInstance *instance, const char *item);
/* Sets the offer's instances and unknowns, and its obstacle if there is no instance. Returns the
 * set of those instances in which the job's script could run. */
GHashTable *sc_grid_admit(ScArena *arena, const ScGridAsk *ask, ScGridOffer *offer);
/* The slots that one level of the instance allows; SC_OPEN if it sets no bound. */
ScGridRoom sc_grid_room(ScArena *arena, const ScGridAsk *ask, const ScGridInstance *instance,
                        ScGridLevel level);
