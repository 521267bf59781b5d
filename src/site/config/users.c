/* Lists the users whom the configuration may treat differently from each other. */
#include "site/config/checks.h"

#include "base/text.h"
#include "cluster/members.h"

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
    GHashTable *places;    /* from a name to a text that says which lists have it, queues apart */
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
    SC_EACH (const ScLimit, limit, check->user_kinds->unclear_limits) {
        ScList queues = limit->consumers[SC_BY_QUEUE].names;
        if (!queues.length || sc_name_in_list(queue->name, queues))
            return FALSE;
    }
    return are_known(check->state, queue->users);
}

/* Adds `place` to the text that `places` has for each of the words. */
static void add_place(ScArena *arena, GHashTable *places, ScList words, const char *place)
{
    SC_EACH (const char, word, words) {
        char *name = sc_arena_own(arena, sc_member_name(word + (*word == '~')), g_free);
        const char *earlier = g_hash_table_lookup(places, name);
        g_hash_table_insert(
            places, name,
            sc_printf(arena, "%s %s%s", earlier ? earlier : "", *word == '~' ? "~" : "", place));
    }
}

static GHashTable *places_of_names(ScArena *arena, const ScClusterState *state)
{
    GHashTable *places = sc_text_table(arena);
    SC_EACH (const ScUserGroup, group, state->user_group_list)
        add_place(arena, places, group->members, group->marked);
    SC_EACH (const ScUserRow, row, state->user_rows)
        add_place(arena, places, sc_list_of(arena, row->name), row->location);
    SC_EACH (const ScLimit, limit, state->limits)
        add_place(arena, places, limit->consumers[SC_BY_USER].names,
                  sc_printf(arena, "%u", limit->position));
    add_place(arena, places, state->administrators, "ADMINISTRATORS");
    return places;
}

/* Users who are in the same places fare alike. `in_queue` has the places in a queue's lists. */
static ScList one_of_each_kind(ScArena *arena, const ScUserKinds *kinds, GHashTable *in_queue)
{
    ScList users = sc_list_of(arena, "default");
    GHashTable *seen = sc_text_table(arena);
    SC_EACH (const char, name, kinds->names) {
        char *place = g_hash_table_lookup(kinds->places, name);
        const char *more = g_hash_table_lookup(in_queue, name);
        if (more)
            place = sc_printf(arena, "%s%s", place ? place : "", more);
        if (place && g_hash_table_add(seen, place))
            sc_list_add(arena, &users, name);
    }
    return users.length > MOST_USERS ? (ScList){0} : users;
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
    add_place(arena, in_queue, queue->users, "USERS");
    add_place(arena, in_queue, queue->fairshare_users, "FAIRSHARE");
    add_place(arena, in_queue, queue->administrators, "ADMINISTRATORS");
    return g_hash_table_size(in_queue) ? one_of_each_kind(arena, kinds, in_queue) : kinds->users;
}
