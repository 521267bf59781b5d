/* Finding the few limits that can apply to a job, among thousands. */
#ifndef SC_CLUSTER_LIMIT_INDEX_H
#define SC_CLUSTER_LIMIT_INDEX_H

#include "cluster/members.h"

/* The limits (ScLimit), in the site's order, that are not plainly for others. `names` has the job's
 * name for each consumer, or NULL. */
ScList sc_limits_near(ScArena *arena, const ScClusterState *state, const ScUser *user,
                      const char *const names[SC_CONSUMERS]);

/* Spares every later job of `user` the limits of `state` that are for other users. */
void sc_user_sift_limits(ScArena *arena, ScUser *user, const ScClusterState *state);

#endif
