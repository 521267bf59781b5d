/* What a job asks of a Grid Engine cluster, and what it can get. */
#pragma once

#include "result/reason.h"
#include "sched/gridengine/gridengine.h"
#include "sched/gridengine_cluster/grid.h"

/* A resource that the job asks for, or consumes by default. */
typedef struct {
    const ScGridComplex *complex;
    const char *value;
    double amount; /* if the value is a number */
    gboolean is_default;
    const char *text; /* for a message: "h_vmem=4G" */
} ScGridDemand;

typedef struct {
    const ScGrid *grid;
    ScList demands;          /* ScGridDemand */
    ScList queues;           /* strings: the items of a hard -q; none for any queue */
    ScList master_queues;    /* the same for -masterq */
    ScList slots;            /* ScRange: the counts that the job accepts */
    const char *environment; /* one name, and not a pattern; NULL without -pe */
    GHashTable *without;     /* a set of ScGridInstance to leave out, or NULL */
    gboolean only_sure;      /* what is not known counts against the job, and not for it */
} ScGridAsk;

typedef struct {
    ScRange slots, hosts;   /* that the job can get; all 0 if it cannot start */
    ScRange slots_of_hosts; /* all slots of those hosts, which an exclusive job takes */
    gint64 most;            /* the slots on offer, whatever number the job asks for */
    ScList instances;       /* ScGridInstance: those that accept the job */
    ScList unknowns;        /* ScStatement: what was not known, and so counted for the job */
    ScReason *obstacle;     /* NULL if the job can start */
} ScGridOffer;

/* The request, with its names looked up. The environment is left for the caller to set. */
ScGridAsk sc_grid_ask(ScArena *arena, const ScGrid *grid, const ScGridRequest *request);
