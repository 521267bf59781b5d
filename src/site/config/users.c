/* Lists the users whom the configuration may treat differently from each other. */
#include "site/config/checks.h"

#include "base/text.h"
#include "cluster/members.h"

#include <string.h>

/* With more kinds of user than this, trying each of them would take too long. */
enum { MOST_USERS = 200 };

/* Whether the word is "all", a group of lsb.users, or a user whom lsb.users names. */
static gboolean is_known(const ScClusterState *state, const char *word)
{
    g_autofree char *name = sc_member_name(word + (*word == '~'));
    return g_str_equal(name, "all") || g_hash_table_contains(state->user_groups, name) ||
           g_hash_table_contains(state->known_users, name);
}

static gboolean are_known(const ScClusterState *state, ScList words)
{
    SC_EACH (const char, word, words) {
        if (!is_known(state, word))
            return FALSE;
    }
    return TRUE;
}

struct ScUserKinds {
    ScList unclear_limits; /* ScLimit: those that name something which may be a UNIX group */
    GHashTable *places;    /* from a name to its Places, queues apart */
    ScList names;          /* strings: the users whom lsb.users names */
    ScList users;          /* strings: the answer for a queue that lists nobody */
};

/* Any other name may be a UNIX group, whose members are not known here. Nor are those of a group
 * that lsb.users defines as "!". */
static gboolean knows_every_user(const ScClusterState *state)
{
    SC_EACH (const ScUserRow, row, state->user_rows) {
        if (!is_known(state, row->name))
            return FALSE;
    }
    return !g_hash_table_contains(state->known_users, "!");
}

static gboolean knows_every_name(const ScConfigCheck *check, const ScQueueConfig *queue)
{
    sc_work_add(check->work, check->user_kinds->unclear_limits.length, 20);
    SC_EACH (const ScLimit, limit, check->user_kinds->unclear_limits) {
        ScList queues = limit->consumers[SC_BY_QUEUE].names;
        if (!queues.length || sc_name_in_list(queue->name, queues))
            return FALSE;
    }
    return are_known(check->state, queue->users);
}

/* Stands for the lists that have a name. Names that are in the same lists share one. */
typedef struct Places {
    guint list;             /* the one that `with` was made for, from 1 */
    struct Places *with[2]; /* these and that list, which includes the name or excludes it */
} Places;

typedef struct {
    ScArena *arena;
    GHashTable *places; /* from a name to its Places */
    Places nowhere;
    guint lists; /* how many have been added */
} Lists;

static void add_list(Lists *lists, ScList words)
{
    lists->lists++;
    SC_EACH (char, word, words) {
        gboolean excludes = *word == '~';
        char *name = word + excludes;
        if (strpbrk(name, "/@["))
            name = sc_arena_own(lists->arena, sc_member_name(name), g_free);
        Places *earlier = g_hash_table_lookup(lists->places, name);
        earlier = earlier ? earlier : &lists->nowhere;
        if (earlier->list != lists->lists)
            *earlier = (Places){.list = lists->lists};
        if (!earlier->with[excludes])
            earlier->with[excludes] = SC_NEW(lists->arena, Places);
        g_hash_table_insert(lists->places, name, earlier->with[excludes]);
    }
}

static GHashTable *places_of_names(ScArena *arena, const ScClusterState *state)
{
    Lists lists = {arena, .places = sc_text_table(arena)};
    SC_EACH (const ScUserGroup, group, state->user_group_list)
        add_list(&lists, group->members);
    SC_EACH (const ScUserRow, row, state->user_rows)
        add_list(&lists, sc_list_of(arena, row->name));
    SC_EACH (const ScLimit, limit, state->limits)
        add_list(&lists, limit->consumers[SC_BY_USER].names);
    add_list(&lists, state->administrators);
    return lists.places;
}

/* Users who are in the same places fare alike. `in_queue` has the places in a queue's lists. */
static ScList one_of_each_kind(ScArena *arena, const ScUserKinds *kinds, GHashTable *in_queue)
{
    ScList users = sc_list_of(arena, "default");
    const void *seen[MOST_USERS][2] = {0};
    SC_EACH (const char, name, kinds->names) {
        const void *own[] = {g_hash_table_lookup(kinds->places, name),
                             g_hash_table_lookup(in_queue, name)};
        gboolean is_new = own[0] || own[1];
        for (guint i = 1; i < users.length && is_new; i++)
            is_new = seen[i][0] != own[0] || seen[i][1] != own[1];
        if (!is_new)
            continue;
        if (users.length == MOST_USERS)
            return (ScList){0};
        memcpy(seen[users.length], own, sizeof own);
        sc_list_add(arena, &users, name);
    }
    return users;
}

const ScUserKinds *sc_user_kinds(const ScConfigCheck *check, ScArena *arena)
{
    const ScClusterState *state = check->state;
    ScUserKinds *kinds = SC_NEW(arena, ScUserKinds);
    if (state->coverage[SC_REC_USER_GROUP] != SC_COVERS_ALL || check->cluster->site.rules.length ||
        !knows_every_user(state))
        return kinds;
    SC_EACH (const ScLimit, limit, state->limits) {
        if (!are_known(state, limit->consumers[SC_BY_USER].names))
            sc_list_add(arena, &kinds->unclear_limits, limit);
    }
    ScList names = sc_list_of_keys(arena, state->known_users);
    SC_EACH (const char, name, names) {
        if (!g_hash_table_contains(state->user_groups, name) && !g_str_equal(name, "default") &&
            !g_str_equal(name, "all"))
            sc_list_add(arena, &kinds->names, name);
    }
    kinds->places = places_of_names(arena, state);
    kinds->users = one_of_each_kind(arena, kinds, sc_text_table(arena));
    return kinds;
}

/* A queue's lists can only make more kinds of user. */
ScList sc_users_to_try(const ScConfigCheck *check, ScArena *arena, const ScQueueConfig *queue)
{
    const ScUserKinds *kinds = check->user_kinds;
    if (!kinds->users.length || !knows_every_name(check, queue))
        return (ScList){0};
    GHashTable *in_queue = sc_text_table(arena);
    Lists lists = {arena, .places = in_queue};
    add_list(&lists, queue->users);
    add_list(&lists, queue->fairshare_users);
    add_list(&lists, queue->administrators);
    sc_work_add(check->work, g_hash_table_size(in_queue) ? kinds->names.length : 0, 200);
    return g_hash_table_size(in_queue) ? one_of_each_kind(arena, kinds, in_queue) : kinds->users;
}
