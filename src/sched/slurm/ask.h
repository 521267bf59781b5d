/* What sbatch's options ask for, where the number of CPUs that follows depends on the cluster. */
#pragma once

#include "sched/foreign.h"

/* The `details` of a component. A number is 0, and an option NULL, if it is not given. */
typedef struct {
    gint64 sockets, cores; /* the least that a node must have, and each of its sockets */
    gint64 threads;        /* of each core, the job uses only so many */
    gint64 per_core, per_socket, per_node; /* tasks */
    gint64 listed_nodes;                   /* in --nodelist */
    gint64 least_nodes; /* from --nodes and --nodelist, whatever the tasks need */
    gint64 least_cpus;  /* on each node */
    const ScForeignOption *threads_option, *least_cpus_option;
    gboolean has_tasks, has_nodes, overcommits; /* -n, -N, --overcommit */
    gboolean has_memory, all_memory;            /* any option for memory; --mem=0 */
} ScSlurmAsk;

/* Reads -B, --hint, --mincpus and the options about sockets, cores and threads. */
void sc_slurm_read_cores(ScForeign *job, ScComponent *component, ScSlurmAsk *ask);
