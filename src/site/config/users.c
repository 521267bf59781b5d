/* Lists the users whom the configuration may treat differently from each other. */
#include "site/config/checks.h"

#include "cluster/members.h"

/* With more users than this, trying each of them would take too long. */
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

ScList sc_users_to_try(const ScConfigCheck *check, ScArena *arena, const ScQueueConfig *queue)
{
    const ScClusterState *state = check->state;
    ScList users = {0};
    if (state->coverage[SC_REC_USER_GROUP] != SC_COVERS_ALL || check->cluster->site.rules.length ||
        g_hash_table_size(state->known_users) > MOST_USERS || !knows_every_name(state, queue))
        return users;
    sc_list_add(arena, &users, "default");
    ScList names = sc_list_of_keys(arena, state->known_users);
    SC_EACH (const char, name, names) {
        if (!g_hash_table_contains(state->user_groups, name) && !g_str_equal(name, "default") &&
            !g_str_equal(name, "all") && !strpbrk(name, "/@"))
            sc_list_add(arena, &users, name);
    }
    return users;
}
