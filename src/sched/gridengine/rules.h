/* What Grid Engine's parallel environments and its accounting add to the verdict on a job. */
#ifndef SC_SCHED_GRIDENGINE_RULES_H
#define SC_SCHED_GRIDENGINE_RULES_H

#include "sched/case.h"

extern const ScForeignRules sc_grid_engine_rules;

#endif
