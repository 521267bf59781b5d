/* Makes the usual records of hosts and queues from Slurm's nodes and partitions. */
#pragma once

#include "sched/slurm_cluster/model.h"

/* It also makes the model that sc_slurm_model returns. */
void sc_slurm_describe_nodes_and_partitions(ScCluster *cluster);
/* How many of the node's GPUs other jobs hold, as a number in text; NULL if it is not known. */
const char *sc_slurm_gpus_in_use(ScArena *arena, const ScSlurmNode *node);
