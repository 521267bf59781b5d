/* Chooses the partitions that a job may go to, and checks it against the rules of each. */
#pragma once

#include "sched/case.h"

/* The names in --partition, or else that of the default partition. */
ScList sc_slurm_partitions_to_try(const ScForeignCase *in);
