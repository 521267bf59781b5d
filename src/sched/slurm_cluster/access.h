/* A partition's lists of who may use it: AllowAccounts, DenyQos, AllowGroups and so on. */
#pragma once

#include "sched/case.h"

/* Why the job's partition does not take this QOS or account; or NULL. Either may be NULL. */
ScReason *sc_slurm_partition_bars(const ScForeignCase *in, const char *qos, const char *account);
/* The list that says which accounts the job's partition takes; NULL if it takes all. */
const ScField *sc_slurm_account_list(const ScForeignCase *in);
/* sc_slurm_partition_bars for the job's options. With sacctmgr's output it finds nothing, because
 * slurm_limits then knows the user's defaults and asks for each of them. */
ScReason *sc_slurm_check_access(const ScForeignCase *in);
/* Adds the lists that could not be checked to the result of a job that can run. */
void sc_slurm_note_access(const ScForeignCase *in, ScResult *result);
