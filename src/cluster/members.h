/* Whether a user, or a plain name, is among a list of names, groups, "all" and "~name". */
#pragma once

#include "cluster/state.h"

typedef struct {
    const char *name; /* NULL when unknown */
    gboolean groups_known;
    ScList groups; /* strings: the UNIX groups that the user is in */
} ScUser;

/* Answers questions about one user's groups, and remembers the answer for each group of lsb.users.
 */
typedef struct {
    const ScClusterState *state;
    const ScUser *user;
    /* The answer for a name that might be a UNIX group, when the user's UNIX groups are unknown. */
    ScTruth unknown_name;
    GHashTable *seen;
} ScMembership;

ScMembership sc_membership_new(ScArena *arena, const ScClusterState *state, const ScUser *user,
                               ScTruth unknown_name);
ScTruth sc_member_of_list(ScMembership *membership, ScList names);

gboolean sc_name_in_list(const char *name, ScList names);
/* Whether the list is "all" and nothing else. */
gboolean sc_list_is_all(ScList names);

/* Whether the list includes a name that the configuration knows neither as a user nor as a group.
 * Such a name might be a UNIX group. */
gboolean sc_lists_unknown_name(const ScClusterState *state, ScList names);
