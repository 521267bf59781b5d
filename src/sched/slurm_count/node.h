/* The CPUs and memory that Slurm gives to some tasks on one node, as plain arithmetic. */
#pragma once

#include "cluster/state.h"
#include "solver/problem.h"

/* What Slurm gives out whole. */
typedef enum { SC_SLURM_CPU, SC_SLURM_CORE, SC_SLURM_SOCKET, SC_SLURM_NODE } ScSlurmUnit;

/* What one component needs, after the cluster's rules. A number is 0 if it does not apply. */
typedef struct {
    ScSlurmUnit unit;
    gint64 cpus;                 /* of each task */
    gint64 threads;              /* of each core, the job uses only so many */
    gint64 per_core, per_socket; /* the most tasks */
    gint64 most_tasks;           /* that the job puts on one node; may be SC_OPEN */
    gint64 room_for_tasks;       /* a node must be able to hold so many, even if it gets fewer */
    gint64 least_cpus;           /* that a node must have; it gives them, in whole tasks */
    double cpu_mb;               /* reserved for each CPU that the job gets and can use */
} ScSlurmNeed;

typedef struct {
    gint64 cpus;    /* SC_OPEN if it is not known */
    gint64 sockets; /* 0 if it is not known */
    gint64 threads; /* of a core; 1 if it is not known */
    double mb;      /* INFINITY if it is not known */
} ScSlurmShape;

/* How many tasks such a node holds, and the CPUs that they are given. */
ScTermFit sc_slurm_fit(const ScSlurmNeed *need, ScSlurmShape node);
/* The CPUs that such a node must have to take `tasks`, with the unused threads of their cores. */
gint64 sc_slurm_cpus_needed(const ScSlurmNeed *need, ScSlurmShape node, gint64 tasks);
/* The CPUs for which such a node must have memory to take `tasks`. */
gint64 sc_slurm_cpus_with_memory(const ScSlurmNeed *need, ScSlurmShape node, gint64 tasks);
/* Of `allocated` CPUs on such nodes, those that the job can use. */
gint64 sc_slurm_usable_cpus(const ScSlurmNeed *need, ScSlurmShape node, gint64 allocated);
/* Whether all nodes of this shape give the job the same CPUs, however many tasks they get. */
gboolean sc_slurm_takes_fixed_share(const ScSlurmNeed *need);
