/* How many slots each host of an idle Grid Engine cluster offers to one job. */
#pragma once

#include "sched/gridengine_cluster/ask.h"

ScGridOffer sc_grid_offer(ScArena *arena, const ScGridAsk *ask);
/* The smallest and largest multiple of `step` up to `most` that is in one of the `ranges`. The
 * result is empty if there is none. */
ScRange sc_grid_counts(ScList ranges, gint64 step, gint64 most);
/* The slots on each host if the environment's allocation_rule is a number; otherwise 0. */
gint64 sc_grid_fixed_slots(const ScRecord *environment);
