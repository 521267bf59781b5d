/* A Slurm cluster's settings, nodes and partitions, merged from all that was read about them. */
#pragma once

#include "sched/case.h"
#include "sched/slurm_cluster/values.h"

/* From the most to the least available. */
typedef enum {
    SC_NODE_IDLE,
    SC_NODE_MIXED,
    SC_NODE_FULL,
    SC_NODE_CLOSED, /* drained, or reserved */
    SC_NODE_DOWN
} ScNodeState;

typedef struct ScSlurmNode {
    const char *name;
    ScList records; /* ScRecord, the most trusted first; empty if only a partition names it */
    /* Each of these is 0 when it is not known. */
    gint64 cpus;                     /* that jobs can have: without those of CoreSpecCount */
    gint64 all_cpus;                 /* with them */
    gint64 sockets;                  /* of the node */
    gint64 cores;                    /* of a socket */
    gint64 threads;                  /* the CPUs of a core: 1 where CPUs= counts cores */
    gint64 memory;                   /* MB that jobs can have: without MemSpecLimit */
    gboolean memory_may_be_cut;      /* it may have a further digit */
    const struct ScSlurmNode *shape; /* the cluster's first node of this size */
    ScNodeState state;               /* idle, if it is not known */

    ScList features;       /* strings */
    gboolean all_features; /* it has no others */
    ScList gres;           /* ScSlurmGres */
    gboolean all_gres;     /* it has no others */
} ScSlurmNode;

typedef struct {
    const char *name;
    ScList records;     /* ScRecord, the most trusted first; empty if only a node names it */
    ScList nodes;       /* ScSlurmNode */
    gboolean all_nodes; /* it has no others */
    ScList shapes;      /* ScSlurmNode: the first of its nodes of each size */
} ScSlurmPartition;

typedef struct {
    ScList settings;   /* ScRecord, the most trusted first */
    ScList nodes;      /* ScSlurmNode */
    ScList shapes;     /* ScSlurmNode: the first node of each size */
    ScList partitions; /* ScSlurmPartition */
    GHashTable *nodes_by_name, *partitions_by_name;
    gboolean all_nodes, all_partitions;        /* the cluster has no others, as far as is known */
    const ScSlurmPartition *default_partition; /* NULL if there is none, or it is not known */
    ScList features;                           /* strings: those of all nodes */
    gboolean all_features;
    gboolean may_hide_some;   /* the partitions are known only from output without --all */
    ScList outputs;           /* ScOutput: those that its records come from */
    const char *disagreement; /* if two sources differ: what is assumed, as a clause; else NULL */
} ScSlurmCluster;

/* It is empty, and never NULL, if nothing is known of Slurm. */
const ScSlurmCluster *sc_slurm_model(const ScCluster *cluster);

/* The field `key`, in any letter case, of the first of `records` that has it. Returns NULL if none
 * has, or if its value says that it is not set: "", "(null)", "N/A", "NONE", "UNLIMITED" and so on.
 */
const ScField *sc_slurm_field(ScList records, const char *key);
/* The same, but it returns such a value too. */
const ScField *sc_slurm_any_field(ScList records, const char *key);
/* The same for one record. */
const ScField *sc_slurm_record_field(const ScRecord *record, const char *key);
/* A setting of the whole cluster, such as SelectTypeParameters, as sc_slurm_field gives it. */
const ScField *sc_slurm_setting(const ScCluster *cluster, const char *key);

/* The partition that the job is being tried in. NULL if there is none, or it is not known. */
const ScSlurmPartition *sc_slurm_partition(const ScForeignCase *in);
/* A field of that partition, such as MaxMemPerCPU or QoS, as sc_slurm_field gives it. */
const ScField *sc_slurm_partition_field(const ScForeignCase *in, const char *key);
/* ScSlurmNode: one of each size among the nodes that the job may use. */
ScList sc_slurm_shapes(const ScForeignCase *in);
/* ScSlurmNode: the first of `nodes` of each size. */
ScList sc_slurm_shapes_of(ScArena *arena, ScList nodes);
