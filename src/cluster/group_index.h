/* Finding the few groups of lsb.users that can include a user, among thousands.
 *
 * A group is plain if it lists only names without any mark, and the groups among them are plain
 * too. Such a group includes nobody whom it or those groups do not name. */
#pragma once

#include "cluster/state.h"

/* Sets the state's `group_index`, and the `position` and `plain_levels` of each group. */
void sc_index_groups(ScArena *arena, ScClusterState *state);

/* The plain groups (ScUserGroup) that list one of `names` in any letter case, themselves or through
 * other groups, in the order of the configuration. A few more may be among them. */
ScList sc_plain_groups_with(ScArena *arena, const ScClusterState *state, ScList names);
/* Whether `group` is among `groups`, which are in the order of the configuration. */
gboolean sc_groups_have(ScList groups, const ScUserGroup *group);
/* `plain_groups` and all groups that are not plain, in the order of the configuration. */
ScList sc_with_other_groups(ScArena *arena, const ScClusterState *state, ScList plain_groups);
