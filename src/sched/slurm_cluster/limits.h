/* The limits of a partition on a job's nodes, CPUs and time, and on who may use it. */
#pragma once

#include "sched/case.h"

/* The values of EnforcePartLimits: a job that breaks these limits waits for ever, is refused if it
 * breaks them in all its partitions, or is refused if it breaks them in any. */
typedef enum { SC_ENFORCE_NO, SC_ENFORCE_ANY, SC_ENFORCE_ALL } ScEnforcement;

ScEnforcement sc_slurm_enforcement(const ScCluster *cluster);
/* Puts MinNodes, MaxNodes and MaxCPUsPerNode into the case. */
void sc_slurm_apply_partition_limits(ScForeignCase *in);
/* The first limit that the job breaks, as a reason why it never starts; or NULL. */
ScReason *sc_slurm_check_partition_limits(const ScForeignCase *in);
/* Doubts a reason about a limit of the partition, if the job's QOS may lift that limit. */
void sc_slurm_doubt_lifted(const ScForeignCase *in, ScReason *reason);
/* Adds the limits that could not be checked to the result of a job that can run. */
void sc_slurm_note_partition_limits(const ScForeignCase *in, ScResult *result);
