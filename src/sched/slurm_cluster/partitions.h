/* Chooses the partitions that a job may go to, and checks it against the rules of each. */
#pragma once

#include "sched/case.h"

/* The names in --partition, or else that of the default partition. */
ScList sc_slurm_partitions_to_try(const ScForeignCase *in);
/* Applies the partition's limits, and chooses the nodes. It comes before Slurm's other rules. */
void sc_slurm_prepare_partition(ScForeignCase *in);
/* Adds what the partition and the nodes have against the job, and decides whether sbatch refuses a
 * job that can never start. */
void sc_slurm_check_partition(ScForeignCase *in, ScResult *result);
