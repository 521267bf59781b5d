/* Counts a job's CPUs and memory as Slurm does, as far as its cluster is known. */
#pragma once

#include "sched/case.h"

/* The steps `prepare` and `complete` of ScForeignRules. */
void sc_slurm_count(ScForeignCase *in);
void sc_slurm_complete_count(ScForeignCase *in, ScResult *result);
/* The total of --gpus limits the nodes, since each should have a GPU. But Slurm 22.05.8 takes more
 * nodes if the tasks need them, so such a job must not be stopped. */
void sc_slurm_allow_more_nodes_than_gpus(const ScForeignCase *in, ScResult *result);
