/* Whether a user, or a plain name, is among a list of names, groups, "all" and "~name". */
#pragma once

#include "base/rules.h"
#include "base/work.h"
#include "cluster/state.h"

typedef struct {
    const char *name;      /* NULL when unknown */
    gboolean groups_known; /* the user's UNIX groups were looked up */
    ScList groups;         /* strings: the UNIX groups that list the user */
    const char *primary;   /* the primary UNIX group, if it does not list the user; else NULL */
    ScList namesakes;      /* strings: those of the user's groups that have the name of a user */
} ScUser;

/* Answers questions about one user's groups, and remembers the answer for each group of lsb.users.
 */
typedef struct {
    const ScClusterState *state;
    const ScUser *user;
    ScTruth unknown_name;   /* the answer for a name that might be a group that is not known */
    const guint8 *readings; /* by ScRule: which reading to apply */
    ScRuleSet *used;        /* receives the rules that an answer rested on */
    ScWork *work;
    GHashTable *seen;
    ScList plain_groups; /* ScUserGroup: the only plain ones that may include a known user */
} ScMembership;

/* Completes `membership`, in which all but the last two fields must be set. */
ScMembership sc_membership_new(ScArena *arena, ScMembership membership);
ScTruth sc_member_of_list(ScMembership *membership, ScList names);
/* The same, but the members of a group of lsb.users that is in the list do not count. */
ScTruth sc_direct_member_of_list(ScMembership *membership, ScList names);
/* Whether both the user's UNIX groups and the groups of lsb.users are known. */
gboolean sc_knows_all_groups(const ScClusterState *state, const ScUser *user);

/* The name in a word of a list, without the "/" or "@" after it. The caller frees it. */
char *sc_member_name(const char *word);
/* Whether `name` is a member of the lsb.users group `outer`, or of a group inside it. */
gboolean sc_group_contains(const ScClusterState *state, const char *outer, const char *name,
                           ScWork *work);

gboolean sc_name_in_list(const char *name, ScList names);
/* Whether the list is "all" and nothing else. */
gboolean sc_list_is_all(ScList names);

/* Whether the list includes a name that the configuration knows neither as a user nor as a group.
 * Such a name might be a UNIX group. */
gboolean sc_lists_unknown_name(const ScClusterState *state, ScList names);
