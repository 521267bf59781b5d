/* A request to Grid Engine. */
#pragma once

#include "sched/foreign.h"

extern const ScScheduler sc_grid_engine;

/* One item of the list after -l or -q. */
typedef struct {
    const char *name;  /* as written; for -q, a queue or "queue@host" */
    const char *value; /* of a resource: "TRUE" if none is written */
    ScLocation name_at, value_at;
    gboolean is_soft; /* it is only a preference, but qsub still checks its name */
} ScGridItem;

/* What only the cluster can give a meaning. This is the `details` of the ScForeign. */
typedef struct {
    ScList resources;             /* ScGridItem, in the order in which they override each other */
    ScList queues, master_queues; /* ScGridItem, of -q and -masterq */
    ScList slots;                 /* ScRange: those that -pe lists */
    const ScForeignOption *environment; /* -pe, or NULL */
    const char *memory; /* the resource that is taken for the memory of each slot, or NULL */
} ScGridRequest;

void sc_grid_engine_interpret(ScForeign *job);
/* In resources.c. Adds the items of a list to `items`. */
void sc_grid_engine_split(ScForeign *job, const ScForeignOption *option, gboolean is_soft,
                          ScList *items);
/* In resources.c: checks and translates the resources. */
void sc_grid_engine_read_resources(ScForeign *job, ScGridRequest *request, ScComponent *component);
