/* What Grid Engine's readers share. */
#pragma once

#include "sched/foreign.h"

extern const ScScheduler sc_grid_engine;

void sc_grid_engine_interpret(ScForeign *job);
/* In resources.c: reads every -l option. */
void sc_grid_engine_read_resources(ScForeign *job, ScComponent *component);
/* Converts a size such as "3.1G" to MB. The suffixes k, m, g and t are powers of 1000, and their
 * capitals are powers of 1024. A bare number is in bytes. */
gboolean sc_grid_engine_size(const char *text, double *mb);
