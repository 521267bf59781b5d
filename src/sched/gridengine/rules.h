/* What Grid Engine's own rules add to the verdict on a job. */
#pragma once

#include "sched/case.h"

extern const ScForeignRules sc_grid_engine_rules;
