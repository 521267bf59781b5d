/* Stores each limit under the queues, projects, applications, users or groups that it names, so
 * that a job need not try every limit. tests/test_limit_index.c shows that no limit is missed. */
#include "cluster/limit_index.h"

#include "cluster/build/builder.h"
#include "cluster/group_index.h"

#include <string.h>

/* Whether the list only names its members one by one, without "all" and "~name". */
static gboolean has_only_names(ScList names)
{
    SC_EACH (const char, name, names) {
        if (*name == '~' || strcmp(name, "all") == 0)
            return FALSE;
    }
    return names.length > 0;
}

/* Limits on users are stored under this name too, if they have a name that may be a group. */
static const char any_group[] = "";

/* Adds `item` to the list that `*table` has for `name`. The table is made when it is needed. */
static void store(ScBuilder *builder, GHashTable **table, const char *name, const void *item)
{
    if (!*table)
        *table = sc_text_table(builder->arena);
    ScList *list = g_hash_table_lookup(*table, name);
    if (!list)
        g_hash_table_insert(*table, (char *)name, list = SC_NEW(builder->arena, ScList));
    if (sc_list_last(*list) != item)
        sc_list_add(builder->arena, list, item);
}

/* Whether each name is that of a user, a UNIX group or a plain group, with no mark. */
static gboolean has_only_users(const ScClusterState *state, ScList names)
{
    SC_EACH (const char, name, names) {
        const ScUserGroup *group = g_hash_table_lookup(state->user_groups, name);
        if (strpbrk(name, "/@[!") || (group && !group->plain_levels))
            return FALSE;
    }
    return has_only_names(names);
}

/* Users are stored in lower case, as one reading of their names ignores letter case. */
static char *user_key(ScArena *arena, const char *name)
{
    char *key = sc_strdup(arena, name);
    for (char *at = key; *at; at++)
        *at = g_ascii_tolower(*at);
    return key;
}

static void add_to_index(ScBuilder *builder, ScLimit *limit)
{
    GHashTable **tables = builder->state->limits_by_name;
    for (ScConsumerKind kind = SC_CONSUMERS - 1; kind > SC_BY_USER; kind--) {
        if (!has_only_names(limit->consumers[kind].names))
            continue;
        SC_EACH (const char, name, limit->consumers[kind].names)
            store(builder, &tables[kind], name, limit);
        return;
    }
    ScList users = limit->consumers[SC_BY_USER].names;
    if (!has_only_users(builder->state, users)) {
        sc_list_add(builder->arena, &builder->state->other_limits, limit);
        return;
    }
    sc_list_add(builder->arena, &builder->state->user_limits, limit);
    SC_EACH (const char, name, users)
        store(builder, &tables[SC_BY_USER], user_key(builder->arena, name), limit);
    if (sc_lists_unknown_name(builder->state, users))
        store(builder, &tables[SC_BY_USER], any_group, limit);
}

void sc_build_limit_index(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    sc_index_groups(builder->arena, state);
    for (guint i = 0; i < state->limits.length; i++) {
        ScLimit *limit = state->limits.items[i];
        limit->position = i;
        add_to_index(builder, limit);
    }
    SC_EACH (const ScUsage, usage, state->limit_usage)
        store(builder, &state->limit_usage_by_name, usage->name ? usage->name : "", usage);
}

/* Both lists are sorted by position, and so is the result. */
static ScList merged(ScArena *arena, ScList a, ScList b)
{
    ScList all = {0};
    for (guint i = 0, j = 0; i < a.length || j < b.length;) {
        const ScLimit *x = i < a.length ? a.items[i] : NULL;
        const ScLimit *y = j < b.length ? b.items[j] : NULL;
        if (x == y) {
            j++;
            continue;
        }
        gboolean takes_x = !y || (x && x->position < y->position);
        sc_list_add(arena, &all, takes_x ? x : y);
        i += takes_x != FALSE;
        j += !takes_x;
    }
    return all;
}

/* Merges the halves first, because a user in many groups has many lists. None of them is empty. */
static ScList all_merged(ScArena *arena, void *const *lists, guint count)
{
    if (count < 2)
        return count ? *(const ScList *)*lists : (ScList){0};
    guint half = count / 2;
    return merged(arena, all_merged(arena, lists, half),
                  all_merged(arena, lists + half, count - half));
}

static void add_named(ScArena *arena, ScList *lists, GHashTable *index, const char *name)
{
    const ScList *named = index && name ? g_hash_table_lookup(index, name) : NULL;
    if (named)
        sc_list_add(arena, lists, named);
}

ScList sc_limits_to_try(ScArena *arena, const ScMembership *membership,
                        const char *const names[SC_CONSUMERS])
{
    const ScClusterState *state = membership->state;
    const ScUser *user = membership->user;
    GHashTable *by_user = state->limits_by_name[SC_BY_USER];
    ScList lists = {0};
    if (by_user && user->name) {
        add_named(arena, &lists, by_user, user_key(arena, user->name));
        if (user->primary)
            add_named(arena, &lists, by_user, user_key(arena, user->primary));
        SC_EACH (const char, group, user->groups)
            add_named(arena, &lists, by_user, user_key(arena, group));
        SC_EACH (const ScUserGroup, group, membership->plain_groups)
            add_named(arena, &lists, by_user, user_key(arena, group->name));
        if (!sc_knows_all_groups(state, user))
            add_named(arena, &lists, by_user, any_group);
    }
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS; kind++)
        add_named(arena, &lists, state->limits_by_name[kind], names[kind]);
    if (state->other_limits.length)
        sc_list_add(arena, &lists, &state->other_limits);
    return all_merged(arena, lists.items, lists.length);
}
