#include "load/context.h"

#include "base/error.h"
#include "cluster/limit_index.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

enum {
    ENTRY_BYTES = 16 * 1024,
    USUAL_GROUP_BYTES = 1024,
    LARGEST_GROUP_BYTES = 32 * 1024 * 1024,
    USUAL_GROUPS = 64
};

static gboolean names_anyone(ScList names)
{
    return names.length && !sc_list_is_all(names);
}

static gboolean asks_about_users(const ScCluster *cluster)
{
    SC_EACH (const ScClusterState, state, cluster->states) {
        gboolean asks = state->user_rows.length || state->user_group_list.length || state->rival;
        SC_EACH (const ScQueueConfig, queue, state->queues)
            asks |= names_anyone(queue->users) || queue->shareholders.length;
        SC_EACH (const ScLimit, limit, state->limits)
            asks |= names_anyone(limit->consumers[SC_BY_USER].names);
        if (asks)
            return TRUE;
    }
    return FALSE;
}

/* A group's entry holds all its members, so it may be large. */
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

static void name_groups(ScArena *arena, ScUser *user, const gid_t *ids, int count)
{
    user->groups_known = TRUE;
    for (int i = 0; i < count; i++) {
        const char *name = group_name(arena, ids[i]);
        if (name)
            sc_list_add(arena, &user->groups, name);
        user->groups_known &= name != NULL;
    }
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
    name_groups(arena, user, ids, count);
}

static void read_login_groups(ScArena *arena, ScUser *user, gid_t primary)
{
    gid_t ids[USUAL_GROUPS] = {primary};
    int count = getgroups(USUAL_GROUPS - 1, ids + 1);
    user->groups_of_login = count >= 0;
    if (user->groups_of_login)
        name_groups(arena, user, ids, count + 1);
    else
        read_groups(arena, user, primary);
}

static ScUser read_user(ScArena *arena, const char *name, const ScCluster *cluster,
                        gboolean trusts_login)
{
    ScUser user = {.name = sc_strdup(arena, name)};
    if (!asks_about_users(cluster))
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
        (trusts_login ? read_login_groups : read_groups)(arena, &user, found->pw_gid);
    }
    SC_EACH (const ScClusterState, state, cluster->states)
        sc_user_sift_limits(arena, &user, state);
    return user;
}

ScUser sc_read_user(ScArena *arena, const char *name, const ScCluster *cluster)
{
    return read_user(arena, name, cluster, FALSE);
}

ScUser sc_read_login(ScArena *arena, const ScCluster *cluster)
{
    return read_user(arena, NULL, cluster, TRUE);
}

gboolean sc_read_time(const char *text, gint64 *unix_time, GError **error)
{
    *unix_time = g_get_real_time() / G_USEC_PER_SEC;
    return !text || sc_time_parse(text, unix_time) ||
           sc_fail(error, SC_FAILURE_USAGE,
                   "--at takes a time such as 2026-03-02T14:00, not \"%s\"", text);
}
