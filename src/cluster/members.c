/* Follows user groups, "all" and "~name" to tell whether a list includes someone. */
#include "cluster/members.h"

enum { DEEPEST_GROUP = 64 };

typedef ScTruth NameTest(void *subject, const char *name, int depth);

/* A list that has only "~name" entries means everyone except those. */
static ScTruth in_list(void *subject, NameTest *test, ScList names, int depth)
{
    ScTruth included = SC_NO;
    ScTruth excluded = SC_NO;
    gboolean only_excludes = names.length > 0;
    SC_EACH (const char, name, names) {
        gboolean excludes = *name == '~';
        ScTruth *side = excludes ? &excluded : &included;
        only_excludes = only_excludes && excludes;
        if (*side != SC_YES) {
            ScTruth truth =
                strcmp(name, "all") == 0 ? SC_YES : test(subject, name + excludes, depth);
            *side = MAX(*side, truth);
        }
    }
    return MIN(only_excludes ? SC_YES : included, SC_NOT(excluded));
}

static ScTruth is_member(void *subject, const char *written, int depth)
{
    ScMembership *membership = subject;
    const ScUser *user = membership->user;
    gsize length = strcspn(written, "/@[");
    gboolean marked_group = written[length] == '/';
    g_autofree char *copy = written[length] ? g_strndup(written, length) : NULL;
    const char *name = copy ? copy : written;
    if (!user->name || strcmp(name, "!") == 0)
        return SC_MAYBE;
    const ScUserGroup *group = g_hash_table_lookup(membership->state->user_groups, name);
    if (!group) {
        if ((!marked_group && strcmp(name, user->name) == 0) ||
            sc_list_has_string(user->groups, name))
            return SC_YES;
        if (marked_group)
            return SC_MAYBE;
        return user->groups_known ? SC_NO : membership->unknown_name;
    }
    const ScTruth *seen = g_hash_table_lookup(membership->seen, group);
    if (seen || depth > DEEPEST_GROUP)
        return seen ? *seen : SC_MAYBE;
    /* A group may contain itself. While its members are examined, its own answer is "maybe". */
    static const ScTruth truths[] = {SC_NO, SC_MAYBE, SC_YES};
    g_hash_table_insert(membership->seen, (void *)group, (void *)&truths[SC_MAYBE]);
    ScTruth truth = in_list(subject, is_member, group->members, depth + 1);
    g_hash_table_insert(membership->seen, (void *)group, (void *)&truths[truth]);
    return truth;
}

ScMembership sc_membership_new(ScArena *arena, const ScClusterState *state, const ScUser *user,
                               ScTruth unknown_name)
{
    GHashTable *seen =
        state->user_group_list.length
            ? sc_arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref)
            : NULL;
    return (ScMembership){state, user, unknown_name, seen};
}

ScTruth sc_member_of_list(ScMembership *membership, ScList names)
{
    return in_list(membership, is_member, names, 0);
}

static ScTruth is_named(void *subject, const char *name, int depth G_GNUC_UNUSED)
{
    return strcmp(subject, name) == 0 ? SC_YES : SC_NO;
}

gboolean sc_name_in_list(const char *name, ScList names)
{
    return in_list((void *)name, is_named, names, 0) == SC_YES;
}

gboolean sc_list_is_all(ScList names)
{
    return names.length == 1 && strcmp(sc_list_first(names), "all") == 0;
}

gboolean sc_lists_unknown_name(const ScClusterState *state, ScList names)
{
    SC_EACH (const char, name, names) {
        if (*name != '~' && strcmp(name, "all") != 0 &&
            !g_hash_table_contains(state->user_groups, name) &&
            !g_hash_table_contains(state->known_users, name))
            return TRUE;
    }
    return FALSE;
}
