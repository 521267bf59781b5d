/* Whether a user, or a plain name, is among a list of names, groups, "all" and "~name". */
#ifndef SC_CLUSTER_MEMBERS_H
#define SC_CLUSTER_MEMBERS_H

#include "cluster/state.h"

typedef struct {
    const char *name; /* NULL when unknown */
    gboolean groups_known;
    ScList groups;            /* strings: the UNIX groups that the user is in */
    gboolean groups_of_login; /* rather than as the directory has them now */
    ScList sifted_limits;     /* private to limit_index.c; may be empty */
} ScUser;

/* Remembers the groups that it has been through, for one user. */
typedef struct {
    const ScClusterState *state;
    const ScUser *user;
    ScTruth stranger; /* the answer for a name that might be a UNIX group, if those are not known */
    GHashTable *seen;
} ScMembership;

ScMembership sc_membership_new(ScArena *arena, const ScClusterState *state, const ScUser *user,
                               ScTruth stranger);
ScTruth sc_member_of(ScMembership *membership, const char *name);
ScTruth sc_member_of_list(ScMembership *membership, ScList names);

gboolean sc_name_in_list(const char *name, ScList names);
/* Whether the list is "all" and nothing else. */
gboolean sc_list_is_all(ScList names);

/* Whether a list names, by itself, something that only a look-up could tell from a UNIX group. */
gboolean sc_lists_stranger(const ScClusterState *state, ScList names);

#endif
