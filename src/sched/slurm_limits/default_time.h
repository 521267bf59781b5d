/* The time limit that Slurm gives to a job without --time. */
#pragma once

#include "sched/case.h"

/* How long such a job can run in the partition of the case; 0 if no limit is known. */
gint64 sc_slurm_default_minutes(const ScForeignCase *in);
/* Without DefaultTime, the job gets its MaxWall, even above the partition's MaxTime. It then cannot
 * start, and this adds that reason. It comes before sc_slurm_check_limits. */
void sc_slurm_check_default_time(const ScForeignCase *in, ScResult *result);
