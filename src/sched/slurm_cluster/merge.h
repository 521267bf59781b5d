/* Merges the records of a Slurm cluster into its model. */
#pragma once

#include "sched/slurm_cluster/model.h"

/* Adds a read error for each value that it cannot use. With `with_nodes` off, the model has only
 * settings and partitions. */
const ScSlurmCluster *sc_slurm_merge(ScRecords *records, gboolean with_nodes);
