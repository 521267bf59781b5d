/* Looks up the user's UNIX groups, and reads the time of a check. */
#include "load/context.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/group_index.h"
#include "sched/slurm_limits/sacctmgr.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

enum {
    ENTRY_BYTES = 16 * 1024,
    USUAL_GROUP_BYTES = 1024,
    LARGEST_GROUP_BYTES = 32 * 1024 * 1024,
    USUAL_GROUPS = 64
};

static gboolean is_only_for_some(ScList names)
{
    return names.length && !sc_list_is_all(names);
}

static gboolean has_rules_for_users(const ScCluster *cluster)
{
    if (cluster->records.by_kind[SC_REC_ASSOCIATION].length)
        return TRUE;
    SC_EACH (const ScClusterState, state, cluster->states) {
        gboolean has_rules =
            state->user_rows.length || state->user_group_list.length || state->by_saved_output;
        SC_EACH (const ScQueueConfig, queue, state->queues)
            has_rules |= is_only_for_some(queue->users) || queue->fairshare_users.length;
        SC_EACH (const ScLimit, limit, state->limits)
            has_rules |= is_only_for_some(limit->consumers[SC_BY_USER].names);
        if (has_rules)
            return TRUE;
    }
    return FALSE;
}

/* Adds a group to the user's, or makes it the primary one. FALSE if the look-up fails. A group's
 * entry holds all its members, so it may need a large buffer. */
static gboolean read_group(ScArena *arena, ScUser *user, gid_t id, gboolean is_primary)
{
    for (gsize size = USUAL_GROUP_BYTES; size <= LARGEST_GROUP_BYTES; size *= 8) {
        g_autoptr(ScArena) scratch = sc_arena_new();
        struct group entry;
        struct group *found = NULL;
        if (getgrgid_r(id, &entry, sc_arena_alloc(scratch, size), size, &found) != 0)
            continue;
        if (found && is_primary &&
            !(found->gr_mem && g_strv_contains((const char *const *)found->gr_mem, user->name)))
            user->primary = sc_strdup(arena, found->gr_name);
        else if (found)
            sc_list_add(arena, &user->groups, sc_strdup(arena, found->gr_name));
        return TRUE;
    }
    return FALSE;
}

static void read_groups(ScArena *arena, ScUser *user, gid_t primary)
{
    int count = USUAL_GROUPS;
    gid_t *ids = SC_NEW_ARRAY(arena, gid_t, count);
    if (getgrouplist(user->name, primary, ids, &count) < 0) {
        ids = SC_NEW_ARRAY(arena, gid_t, count);
        if (getgrouplist(user->name, primary, ids, &count) < 0)
            return;
    }
    user->groups_known = TRUE;
    for (int i = 0; i < count; i++)
        user->groups_known &= read_group(arena, user, ids[i], ids[i] == primary);
}

/* The user's UNIX groups, and those groups of lsb.users that include the user. */
static ScList all_groups(ScArena *arena, const ScUser *user, const ScCluster *cluster)
{
    static const guint8 likeliest[SC_RULES] = {0};
    ScRuleSet used = {0};
    ScList names = {0};
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    sc_list_extend(arena, &names, user->groups);
    SC_EACH (char, name, user->groups)
        g_hash_table_add(listed, name);
    SC_EACH (const ScClusterState, state, cluster->states) {
        ScMembership membership =
            sc_membership_new(arena, (ScMembership){state, user, SC_NO, likeliest, .used = &used});
        ScList groups = sc_with_other_groups(arena, state, membership.plain_groups);
        SC_EACH (const ScUserGroup, group, groups) {
            if (sc_member_of_list(&membership, sc_list_of(arena, group->marked)) == SC_YES &&
                g_hash_table_add(listed, (char *)group->name))
                sc_list_add(arena, &names, group->name);
        }
    }
    return names;
}

/* The account of `name`, or of this process if that is NULL. `buffer` has ENTRY_BYTES. */
static const struct passwd *find_account(const char *name, struct passwd *entry, char *buffer)
{
    struct passwd *found = NULL;
    if (name)
        getpwnam_r(name, entry, buffer, ENTRY_BYTES, &found);
    else
        getpwuid_r(getuid(), entry, buffer, ENTRY_BYTES, &found);
    return found;
}

static gboolean is_user_name(ScArena *arena, GHashTable *asked, const char *name)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(asked, name, NULL, &known))
        return known != NULL;
    char buffer[ENTRY_BYTES];
    struct passwd entry;
    const struct passwd *found = find_account(name, &entry, buffer);
    char *key = sc_strdup(arena, name);
    g_hash_table_insert(asked, key, found ? key : NULL);
    return found != NULL;
}

static void find_namesakes(ScArena *arena, ScUser *user, const ScCluster *cluster,
                           GHashTable *asked)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList names = all_groups(scratch, user, cluster);
    SC_EACH (const char, name, names) {
        if (is_user_name(arena, asked, name))
            sc_list_add(arena, &user->namesakes, sc_strdup(arena, name));
    }
}

char *sc_account_name(const char *name)
{
    char buffer[ENTRY_BYTES];
    struct passwd entry;
    const struct passwd *found = find_account(name, &entry, buffer);
    return g_strdup(found ? found->pw_name : name);
}

ScUser sc_read_user(ScArena *arena, const char *name, const ScCluster *cluster)
{
    return sc_read_next_user(arena, name, cluster, sc_text_table(arena));
}

ScUser sc_read_next_user(ScArena *arena, const char *name, const ScCluster *cluster,
                         GHashTable *asked)
{
    ScUser user = {.name = sc_strdup(arena, name)};
    if (!has_rules_for_users(cluster))
        return user;
    char buffer[ENTRY_BYTES];
    struct passwd entry;
    const struct passwd *found = find_account(name, &entry, buffer);
    if (found) {
        user.name = sc_strdup(arena, found->pw_name);
        read_groups(arena, &user, found->pw_gid);
    }
    find_namesakes(arena, &user, cluster, asked);
    return user;
}

gboolean sc_read_time(const char *text, gint64 *unix_time, GError **error)
{
    *unix_time = g_get_real_time() / G_USEC_PER_SEC;
    return !text || sc_time_parse(text, unix_time) ||
           sc_fail(error, SC_FAILURE_USAGE,
                   "--at takes a time such as 2026-03-02T14:00, not \"%s\"", text);
}
