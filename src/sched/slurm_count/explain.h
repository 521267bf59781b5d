/* Puts the counting of a job's CPUs and memory into words. */
#pragma once

#include "sched/slurm_count/counting.h"

/* Gives the result its arithmetic, if Slurm allocates other CPUs than the job requests. */
void sc_slurm_show_arithmetic(const ScSlurmCounting *counting, ScResult *result);
/* The evaluation knows only that a node takes too few tasks. This says why. */
void sc_slurm_restate_shortages(const ScSlurmCounting *counting, ScResult *result);
