/* A job's CPUs and memory under the rules of one Slurm partition. */
#pragma once

#include "sched/slurm/ask.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_count/node.h"

/* One component, and the rules that changed it. A field is NULL if it changed nothing. */
typedef struct {
    const ScComponent *written;
    const ScSlurmAsk *ask;
    ScComponent *counted;
    ScSlurmNeed need;
    const ScField *default_memory; /* DefMemPerCPU or DefMemPerNode */
    const ScField *most_per_cpu;   /* MaxMemPerCPU */
    double cpu_mb, node_mb;        /* as written, or by default */
    gboolean fills_nodes;          /* --ntasks-per-node beside -n is more than a maximum */
    ScList shapes;                 /* ScSlurmShape: of the nodes that the evaluation has tried */
} ScSlurmPart;

typedef struct {
    ScArena *arena;
    ScList parts;            /* ScSlurmPart: one for each component */
    const ScField *unit_set; /* the setting that says what is given out; NULL if none is known */
    gboolean reserves_memory;
} ScSlurmCounting;

/* Changes the case's components, job and context so that they count as Slurm does. `leniently`
 * takes each rule that is in doubt in the way that lets the most jobs run. */
ScSlurmCounting *sc_slurm_start_counting(ScForeignCase *in, ScList components, gboolean leniently);
/* A setting of the partition about memory, or else that of the cluster. `kind` is "Def" or "Max".
 * Returns the field for each CPU or the one for each node, and its value; or NULL. */
const ScField *sc_slurm_memory_setting(const ScForeignCase *in, const char *kind, gboolean per_cpu,
                                       double *mb);
/* Whether the partition or the cluster sets `key`, which is DefCpuPerGPU or DefMemPerGPU. */
gboolean sc_slurm_has_gpu_default(const ScForeignCase *in, const char *key);
/* The CPUs or the memory that the job's first component needs of each node, if `node` lacks them.
 * Otherwise the figures count nothing. */
ScFigures sc_slurm_lack_on(const ScForeignCase *in, const ScSlurmNode *node);
/* Whether the component has -n, and fewer tasks than --ntasks-per-node allows on its nodes. */
gboolean sc_slurm_leaves_nodes_unfilled(const ScComponent *component);
