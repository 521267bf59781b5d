/* What Slurm's QOS, its allocations and its pending reasons add to the verdict on a job. */
#ifndef SC_SCHED_SLURM_RULES_H
#define SC_SCHED_SLURM_RULES_H

#include "sched/case.h"

extern const ScForeignRules sc_slurm_rules;

#endif
