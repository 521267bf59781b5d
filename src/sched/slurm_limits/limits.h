/* Applies the limits of a job's QOS and associations, if sacctmgr's output is known. */
#pragma once

#include "base/truth.h"
#include "sched/case.h"

/* Before the evaluation: gives it the limits that it can hold the job's placement to. */
void sc_slurm_add_limits(ScForeignCase *in);
/* After it: checks the other limits, the QOS and the account, and says what was assumed. */
void sc_slurm_check_limits(ScForeignCase *in, ScResult *result);
/* Whether the job's QOS has a flag, such as PartitionTimeLimit, that lifts a partition's limit. */
ScTruth sc_slurm_qos_has_flag(const ScForeignCase *in, const char *flag);
/* The names of all QOS, as strings. */
ScList sc_slurm_qos_names(ScArena *arena, const ScCluster *cluster);
/* Why the job of `result` waits for, or never passes, the limit that a pending reason such as
 * QOSMaxCpuPerUserLimit names. NULL if that cannot be told. */
ScReason *sc_slurm_limit_reason(ScResult *result, const ScCluster *cluster, const char *code);
