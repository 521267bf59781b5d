/* Looks up the user's UNIX groups, and reads the time of a check. */
#include "load/context.h"

#include "base/error.h"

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

/* Returns "" for a group without a name, and NULL if the look-up fails. A group's entry holds all
 * its members, so it may need a large buffer. */
static const char *group_name(ScArena *arena, gid_t id)
{
    for (gsize size = USUAL_GROUP_BYTES; size <= LARGEST_GROUP_BYTES; size *= 8) {
        g_autoptr(ScArena) scratch = sc_arena_new();
        struct group entry;
        struct group *found = NULL;
        if (getgrgid_r(id, &entry, sc_arena_alloc(scratch, size), size, &found) == 0)
            return found ? sc_strdup(arena, found->gr_name) : "";
    }
    return NULL;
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
    for (int i = 0; i < count; i++) {
        const char *name = group_name(arena, ids[i]);
        if (name)
            sc_list_add(arena, &user->groups, name);
        user->groups_known &= name != NULL;
    }
}

ScUser sc_read_user(ScArena *arena, const char *name, const ScCluster *cluster)
{
    ScUser user = {.name = sc_strdup(arena, name)};
    if (!has_rules_for_users(cluster))
        return user;
    char buffer[ENTRY_BYTES];
    struct passwd entry;
    struct passwd *found = NULL;
    if (name)
        getpwnam_r(name, &entry, buffer, sizeof buffer, &found);
    else
        getpwuid_r(getuid(), &entry, buffer, sizeof buffer, &found);
    if (found) {
        user.name = sc_strdup(arena, found->pw_name);
        read_groups(arena, &user, found->pw_gid);
    }
    return user;
}

gboolean sc_read_time(const char *text, gint64 *unix_time, GError **error)
{
    *unix_time = g_get_real_time() / G_USEC_PER_SEC;
    return !text || sc_time_parse(text, unix_time) ||
           sc_fail(error, SC_FAILURE_USAGE,
                   "--at takes a time such as 2026-03-02T14:00, not \"%s\"", text);
}
