/* A Grid Engine cluster, as qhost and qconf show it. A queue has an instance on each of its hosts,
 * and one job can take slots from instances of several queues. */
#pragma once

#include "cluster/cluster.h"
#include "sched/gridengine/complexes.h"

typedef struct {
    const char *name;
    const ScRecord *listed, *shown; /* by qhost and by qconf -se; either may be NULL */
    GHashTable *values;             /* complex_values: from a resource's name to its value */
    GHashTable *loads;              /* the same for what the host itself reports */
    gboolean stands_for_many;       /* the hosts of a group that was not read */
    const char *restriction;        /* see sc_grid_restriction */
} ScGridHost;

/* One value of a queue's setting: the default, or one in brackets for a host or a group. */
typedef struct {
    const char *text;
    const ScField *field;
} ScGridValue;

typedef struct {
    const char *name;
    const ScRecord *record;  /* NULL for the queue that is assumed if none was read */
    GHashTable *settings;    /* for sc_grid_setting */
    const char *restriction; /* see sc_grid_restriction */
} ScGridQueue;

typedef struct {
    const ScGridQueue *queue;
    const ScGridHost *host;
    const char *unread_group; /* the instance exists only if the host is in this group; or NULL */
} ScGridInstance;

typedef struct {
    const ScRecords *records;
    ScList hosts;             /* ScGridHost, without "global" */
    GHashTable *host_by_name; /* for sc_grid_host */
    const ScGridHost *global;
    GHashTable *groups;          /* for sc_grid_host_matches */
    ScList complexes;            /* ScGridComplex */
    ScList forced;               /* those of them that are forced */
    GHashTable *complex_by_name; /* and by shortcut */
    ScList queues;               /* ScGridQueue */
    ScList instances;            /* ScGridInstance */
    ScList environments;         /* ScRecord */
    /* Strings: every name that was seen, even if only in a list. */
    ScList queue_names, environment_names;
    /* Whether `queues` and `environment_names` are all that the cluster has. */
    ScCoverage queue_coverage, environment_coverage;
    gboolean has_queue_list; /* qconf -sql was read, so `queue_names` is whole */
    gboolean has_no_quotas;  /* qconf -srqs found none */
} ScGrid;

/* The assumption that goes with SC_COVERS_PERHAPS_ALL of the queues. */
extern const char sc_grid_say_all_queues[];

const ScGrid *sc_grid_new(ScArena *arena, const ScRecords *records);
/* The cluster's own if it is one of Grid Engine, and otherwise a new one from its records. */
const ScGrid *sc_grid_of(ScArena *arena, const ScCluster *cluster);

/* Letter case and the domain do not matter. NULL if the host is not known. */
const ScGridHost *sc_grid_host(const ScGrid *grid, const char *name);
/* Whether the host has a name that `pattern` matches, or is in the group that it names. */
ScTruth sc_grid_host_matches(const ScGrid *grid, const ScGridHost *host, const char *pattern);
/* By its name or shortcut: the cluster's own, or else a standard one; or NULL. */
const ScGridComplex *sc_grid_complex(const ScGrid *grid, const char *name);
/* The record of a parallel environment, or NULL. */
const ScRecord *sc_grid_environment(const ScGrid *grid, const char *name);
/* The values (ScGridValue) that a setting of the queue may have in this instance. There are several
 * if one is for a group that was not read, and none if the setting is not known. */
ScList sc_grid_setting(ScArena *arena, const ScGrid *grid, const ScGridInstance *instance,
                       const char *key);
/* The value of `name` in a list such as "h_vmem=32G,gpu=2", or NULL. */
const char *sc_grid_listed_value(ScArena *arena, const char *list, const char *name);
/* The value of a field; "" if the record is NULL or lacks the field, or if the value is NONE. */
const char *sc_grid_text(const ScRecord *record, const char *key);
/* The key of a field, such as user_lists, by which the record's queue, host or environment may keep
 * a job out; or NULL. slotcalc does not read the lists, projects and calendars that these name. */
const char *sc_grid_restriction(const ScRecord *record);
