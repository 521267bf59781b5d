/* Withdraws a verdict that depends on what was not read: a reservation, another cluster, or digits
 * that sinfo left out. */
#pragma once

#include "sched/case.h"

void sc_slurm_allow_for_unread(const ScForeignCase *in, ScResult *result);
