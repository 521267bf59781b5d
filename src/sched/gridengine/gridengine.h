/* What Grid Engine's readers share. */
#ifndef SC_SCHED_GRIDENGINE_GRIDENGINE_H
#define SC_SCHED_GRIDENGINE_GRIDENGINE_H

#include "sched/foreign.h"

extern const ScScheduler sc_grid_engine;

void sc_grid_engine_interpret(ScForeign *job);
/* gridengine_resources.c: every -l. */
void sc_grid_engine_read_resources(ScForeign *job, ScComponent *component);
/* "3.1G" in MB: k, m, g and t are powers of 1000, their capitals of 1024, and a bare number bytes.
 */
gboolean sc_grid_engine_size(const char *text, double *mb);

#endif
