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

/* Any other name may be a UNIX group, whose members are not known here. Nor are those of a group
 * that lsb.users defines as "!". */
static gboolean knows_every_name(const ScClusterState *state, const ScQueueConfig *queue)
{
    SC_EACH (const ScUserRow, row, state->user_rows) {
        if (!is_known(state, row->name))
            return FALSE;
    }
    SC_EACH (const ScLimit, limit, state->limits) {
        ScList queues = limit->consumers[SC_BY_QUEUE].names;
        if ((!queues.length || sc_name_in_list(queue->name, queues)) &&
            !are_known(state, limit->consumers[SC_BY_USER].names))
            return FALSE;
    }
    return are_known(state, queue->users) && !g_hash_table_contains(state->known_users, "!");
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

/* From a name to a text that says which lists have it. Users with the same text fare alike. */
static GHashTable *places_of_names(ScArena *arena, const ScClusterState *state,
                                   const ScQueueConfig *queue)
{
    GHashTable *places = sc_text_table(arena);
    SC_EACH (const ScUserGroup, group, state->user_group_list)
        add_place(arena, places, group->members, group->marked);
    SC_EACH (const ScUserRow, row, state->user_rows)
        add_place(arena, places, sc_list_of(arena, row->name), row->location);
    SC_EACH (const ScLimit, limit, state->limits)
        add_place(arena, places, limit->consumers[SC_BY_USER].names,
                  sc_printf(arena, "%u", limit->position));
    add_place(arena, places, queue->users, "USERS");
    add_place(arena, places, queue->fairshare_users, "FAIRSHARE");
    add_place(arena, places, queue->administrators, "ADMINISTRATORS");
    add_place(arena, places, state->administrators, "ADMINISTRATORS");
    return places;
}

ScList sc_users_to_try(const ScConfigCheck *check, ScArena *arena, const ScQueueConfig *queue)
{
    const ScClusterState *state = check->state;
    ScList users = {0};
    if (state->coverage[SC_REC_USER_GROUP] != SC_COVERS_ALL || check->cluster->site.rules.length ||
        !knows_every_name(state, queue))
        return users;
    sc_list_add(arena, &users, "default");
    GHashTable *places = places_of_names(arena, state, queue);
    GHashTable *seen = sc_text_table(arena);
    ScList names = sc_list_of_keys(arena, state->known_users);
    SC_EACH (const char, name, names) {
        char *place = g_hash_table_lookup(places, name);
        if (place && !g_hash_table_contains(state->user_groups, name) &&
            !g_str_equal(name, "default") && !g_str_equal(name, "all") &&
            g_hash_table_add(seen, place))
            sc_list_add(arena, &users, name);
    }
    return users.length > MOST_USERS ? (ScList){0} : users;
}
