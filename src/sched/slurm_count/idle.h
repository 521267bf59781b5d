/* Slurm lays out the tasks before it looks at a limit on CPUs. On idle nodes it fills each in turn,
 * and leaves one task for each later one, which can take more cores than an even layout. */
#pragma once

#include "sched/case.h"

/* Makes the verdict "never" if that layout is above the job's tightest limit on CPUs. */
void sc_slurm_check_idle_layout(const ScForeignCase *in, ScResult *result);
