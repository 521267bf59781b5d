/* The verdict on a request to Grid Engine. The core counts the job and checks it against limits. It
 * also places the job, unless the cluster's queues are known: then offer.h does that. */
#pragma once

#include "sched/case.h"
#include "sched/gridengine_cluster/offer.h"

/* The hooks of ScForeignRules. */
void sc_grid_prepare(ScForeignCase *in);
void sc_grid_complete(ScForeignCase *in, ScResult *result);

/* Whether enough is known of the cluster for sc_grid_offer. */
gboolean sc_grid_has_queues(const ScGrid *grid, const ScCluster *cluster);
/* The offer in the best of the environments that `pattern` matches, which is set in `ask`. */
ScGridOffer sc_grid_best_offer(ScArena *arena, ScGridAsk *ask, const char *pattern);
