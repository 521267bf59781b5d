/* What qsub refuses because the cluster does not have it. */
#pragma once

#include "result/reason.h"
#include "sched/gridengine/gridengine.h"
#include "sched/gridengine_cluster/grid.h"

/* Returns NULL if qsub accepts the names and values, or if too little is known to tell. */
ScReason *sc_grid_refusal(ScArena *arena, const ScGrid *grid, const ScForeign *job);
/* The names (strings) of the known parallel environments that the name in -pe matches. */
ScList sc_grid_environments(ScArena *arena, const ScGrid *grid, const char *pattern);
/* The name that `name` is probably a typing mistake for, or NULL. `names` are strings. */
const char *sc_grid_name_meant(const char *name, ScList names);
