/* What Grid Engine's parallel environments and its accounting add to the verdict on a job. */
#pragma once

#include "sched/case.h"

extern const ScForeignRules sc_grid_engine_rules;
