/* Follows user groups, "all" and "~name" to tell whether a list includes someone. */
#include "cluster/members.h"

#include "cluster/group_index.h"

#include <string.h>

enum { DEEPEST_GROUP = 64 };

typedef ScTruth NameTest(void *subject, const char *name, int depth);

static gboolean only_excludes(ScList names)
{
    SC_EACH (const char, name, names) {
        if (*name != '~')
            return FALSE;
    }
    return names.length > 0;
}

/* A list that has only "~name" entries means everyone except those. */
static ScTruth in_list(void *subject, NameTest *test, ScList names, int depth)
{
    ScTruth included = SC_NO;
    ScTruth excluded = SC_NO;

    SC_EACH (const char, name, names) {
        gboolean excludes = *name == '~';
        ScTruth *side = excludes ? &excluded : &included;

        if (*side != SC_YES) {
            ScTruth truth =
                strcmp(name, "all") == 0 ? SC_YES : test(subject, name + excludes, depth);
            *side = MAX(*side, truth);
        }
    }
    return MIN(only_excludes(names) ? SC_YES : included, SC_NOT(excluded));
}

static guint reading(const ScMembership *membership, ScRule rule)
{
    sc_rules_add(membership->used, rule);
    return membership->readings[rule];
}

static ScTruth in_user_list(ScMembership *membership, NameTest *test, ScList names, int depth)
{
    ScTruth truth = in_list(membership, test, names, depth);
    return truth != SC_NO && only_excludes(names) &&
                   reading(membership, SC_RULE_LIMIT_ONLY_EXCLUSIONS)
               ? SC_NO
               : truth;
}

/* The answer for a plain name that is neither the user's nor that of a group of the user. */
static ScTruth is_other_name(const ScMembership *membership)
{
    return sc_knows_all_groups(membership->state, membership->user) ? SC_NO
                                                                    : membership->unknown_name;
}

static NameTest is_member;

static ScTruth in_lsf_group(ScMembership *membership, const ScUserGroup *group, int depth)
{
    if (group->plain_levels && depth + (int)group->plain_levels - 1 <= DEEPEST_GROUP &&
        !sc_groups_have(membership->plain_groups, group))
        return is_other_name(membership);
    const ScTruth *seen = g_hash_table_lookup(membership->seen, group);
    if (seen || depth > DEEPEST_GROUP)
        return seen ? *seen : SC_MAYBE;
    /* A group may contain itself. While its members are examined, its own answer is "maybe". */
    static const ScTruth truths[] = {SC_NO, SC_MAYBE, SC_YES};
    g_hash_table_insert(membership->seen, (void *)group, (void *)&truths[SC_MAYBE]);
    ScTruth truth = in_user_list(membership, is_member, group->members, depth + 1);
    g_hash_table_insert(membership->seen, (void *)group, (void *)&truths[truth]);
    return truth;
}

/* `name` is one of the user's UNIX groups, or the primary one. */
static ScTruth in_unix_group(const ScMembership *membership, const char *name)
{
    if (g_strcmp0(name, membership->user->primary) != 0)
        return reading(membership, SC_RULE_UNIX_MEMBERS) ? SC_MAYBE : SC_YES;
    ScRule rule = membership->state->is_peer ? SC_RULE_PEER_PRIMARY_GROUP : SC_RULE_PRIMARY_GROUP;
    return reading(membership, rule) ? SC_YES : SC_NO;
}

/* The answer for a name that is not known as one of the user's groups. */
static ScTruth is_user(const ScMembership *membership, const char *name, char mark)
{
    const ScUser *user = membership->user;
    if (mark == '/')
        return user->groups_known && membership->state->coverage[SC_REC_USER_GROUP] == SC_COVERS_ALL
                   ? SC_NO
                   : SC_MAYBE;
    if (g_ascii_strcasecmp(name, user->name) == 0 &&
        (strcmp(name, user->name) == 0 || reading(membership, SC_RULE_USER_NAME_CASE)))
        return SC_YES;
    return is_other_name(membership);
}

/* "name/" is a group, and so is "name@" if there is one. A plain name is a user if there is one. */
static ScTruth is_member(void *subject, const char *written, int depth)
{
    ScMembership *membership = subject;
    const ScUser *user = membership->user;
    sc_work_add(membership->work, 1, 100);
    char mark = written[strcspn(written, "/@")];
    g_autofree char *copy = strpbrk(written, "/@[") ? sc_member_name(written) : NULL;
    const char *name = copy ? copy : written;
    if (!user->name || strcmp(name, "!") == 0)
        return SC_MAYBE;
    const ScUserGroup *group = g_hash_table_lookup(membership->state->user_groups, name);
    gboolean is_own = strcmp(name, user->name) == 0;
    if (!group && is_own && mark != '/')
        return SC_YES;
    if (!group && !sc_list_has_string(user->groups, name) && g_strcmp0(name, user->primary) != 0)
        return is_user(membership, name, mark);
    if (!mark && (is_own || sc_list_has_string(user->namesakes, name)) &&
        !reading(membership, group ? SC_RULE_USER_BEFORE_LSF_GROUP : SC_RULE_USER_BEFORE_GROUP))
        return is_own ? SC_YES : SC_NO;
    if (group)
        return in_lsf_group(membership, group, depth);
    return in_unix_group(membership, name);
}

static ScTruth is_direct_member(void *subject, const char *written, int depth)
{
    ScMembership *membership = subject;
    g_autofree char *name = sc_member_name(written);
    return g_strcmp0(written, membership->user->name) != 0 &&
                   g_hash_table_contains(membership->state->user_groups, name)
               ? SC_NO
               : is_member(subject, written, depth);
}

ScMembership sc_membership_new(ScArena *arena, ScMembership membership)
{
    const ScUser *user = membership.user;
    if (!membership.state->user_group_list.length || !user->name)
        return membership;
    membership.seen =
        sc_arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    ScList names = sc_list_of(arena, user->name);
    if (user->primary)
        sc_list_add(arena, &names, user->primary);
    sc_list_extend(arena, &names, user->groups);
    membership.plain_groups = sc_plain_groups_with(arena, membership.state, names);
    sc_work_add(membership.work, membership.plain_groups.length, 300);
    return membership;
}

ScTruth sc_member_of_list(ScMembership *membership, ScList names)
{
    return in_user_list(membership, is_member, names, 0);
}

ScTruth sc_direct_member_of_list(ScMembership *membership, ScList names)
{
    return in_user_list(membership, is_direct_member, names, 0);
}

gboolean sc_knows_all_groups(const ScClusterState *state, const ScUser *user)
{
    return user->groups_known && state->coverage[SC_REC_USER_GROUP] >= SC_COVERS_PROBABLY_ALL;
}

char *sc_member_name(const char *word)
{
    return g_strndup(word, strcspn(word, "/@["));
}

gboolean sc_group_contains(const ScClusterState *state, const char *outer, const char *name,
                           ScWork *work)
{
    g_autoptr(GHashTable) reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GQueue waiting = G_QUEUE_INIT;
    for (const ScUserGroup *group = g_hash_table_lookup(state->user_groups, outer); group;
         group = g_queue_pop_head(&waiting)) {
        sc_work_add(work, group->members.length + 1, 150);
        SC_EACH (const char, word, group->members) {
            char *member = sc_member_name(word);
            void *inner = g_hash_table_lookup(state->user_groups, member);
            if (g_hash_table_add(reached, member) && inner)
                g_queue_push_tail(&waiting, inner);
        }
    }
    return g_hash_table_contains(reached, name);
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
    SC_EACH (const char, word, names) {
        if (*word == '~' || strcmp(word, "all") == 0 ||
            g_hash_table_contains(state->known_users, word))
            continue;
        g_autofree char *copy = strpbrk(word, "/@") ? sc_member_name(word) : NULL;
        if (!g_hash_table_contains(state->user_groups, copy ? copy : word))
            return TRUE;
    }
    return FALSE;
}
