/* What Slurm's QOS, its allocations and its pending reasons add to the verdict on a job. */
#pragma once

#include "sched/case.h"

extern const ScForeignRules sc_slurm_rules;
