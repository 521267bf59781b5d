/* Counts a job's CPUs and memory as Slurm does, as far as its cluster is known. */
#pragma once

#include "sched/case.h"

/* The steps `prepare` and `complete` of ScForeignRules. */
void sc_slurm_count(ScForeignCase *in);
void sc_slurm_complete_count(ScForeignCase *in, ScResult *result);
