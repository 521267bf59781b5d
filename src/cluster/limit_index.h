/* Finding the few limits that can apply to a job, among thousands. */
#pragma once

#include "cluster/members.h"

/* Returns the limits (ScLimit) that might apply to a job, in the order of the configuration. The
 * caller must still test each of them. `names` has the job's name for each kind of consumer; where
 * that is NULL, a limit that lists names of that kind may be left out. For a user who is not known,
 * the state's `user_limits` are left out. */
ScList sc_limits_to_try(ScArena *arena, const ScMembership *membership,
                        const char *const names[SC_CONSUMERS]);
