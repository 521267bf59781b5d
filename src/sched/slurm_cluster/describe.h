/* Makes the usual records of hosts and queues from Slurm's nodes and partitions. */
#pragma once

#include "cluster/cluster.h"

/* It also makes the model that sc_slurm_model returns. */
void sc_slurm_describe_nodes_and_partitions(ScCluster *cluster);
