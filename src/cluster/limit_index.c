#include "cluster/limit_index.h"

#include "cluster/build/builder.h"

#include <string.h>

typedef struct {
    const ScClusterState *state;
    ScList limits;
} Sifted;

/* Whether the list holds only those that it names. */
static gboolean is_plain(ScList names)
{
    SC_EACH (const char, name, names) {
        if (*name == '~' || strcmp(name, "all") == 0)
            return FALSE;
    }
    return names.length > 0;
}

static void file_limit(ScBuilder *builder, ScLimit *limit)
{
    ScClusterState *state = builder->state;
    for (ScConsumerKind kind = SC_CONSUMERS - 1; kind > SC_BY_USER; kind--) {
        if (!is_plain(limit->consumers[kind].names))
            continue;
        if (!state->limits_by_name[kind])
            state->limits_by_name[kind] = sc_builder_table(builder);
        SC_EACH (char, name, limit->consumers[kind].names) {
            ScList *list = g_hash_table_lookup(state->limits_by_name[kind], name);
            if (!list)
                g_hash_table_insert(state->limits_by_name[kind], name,
                                    list = SC_NEW(builder->arena, ScList));
            if (sc_list_last(*list) != limit)
                sc_list_add(builder->arena, list, limit);
        }
        return;
    }
    sc_list_add(builder->arena, &state->other_limits, limit);
}

void sc_build_limit_index(ScBuilder *builder)
{
    for (guint i = 0; i < builder->state->limits.length; i++) {
        ScLimit *limit = builder->state->limits.items[i];
        limit->position = i;
        file_limit(builder, limit);
    }
}

static ScList merged(ScArena *arena, ScList a, ScList b)
{
    if (!a.length || !b.length)
        return a.length ? a : b;
    ScList all = {0};
    for (guint i = 0, j = 0; i < a.length || j < b.length;) {
        const ScLimit *x = a.items[i];
        const ScLimit *y = b.items[j];
        sc_list_add(arena, &all,
                    !y || (x && x->position < y->position) ? a.items[i++] : b.items[j++]);
    }
    return all;
}

ScList sc_limits_near(ScArena *arena, const ScClusterState *state, const ScUser *user,
                      const char *const names[SC_CONSUMERS])
{
    ScList limits = state->other_limits;
    SC_EACH (const Sifted, sifted, user->sifted_limits)
        limits = sifted->state == state ? sifted->limits : limits;
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS; kind++) {
        const ScList *named = state->limits_by_name[kind] && names[kind]
                                  ? g_hash_table_lookup(state->limits_by_name[kind], names[kind])
                                  : NULL;
        if (named)
            limits = merged(arena, limits, *named);
    }
    return limits;
}

static gboolean is_on_users_alone(const ScLimit *limit)
{
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS; kind++) {
        if (limit->consumers[kind].names.length)
            return FALSE;
    }
    return TRUE;
}

void sc_user_sift_limits(ScArena *arena, ScUser *user, const ScClusterState *state)
{
    /* A limit that only might apply is just mentioned, and a report mentions fewer than this. */
    guint doubtful_left = 64;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScMembership as_user = sc_membership_new(scratch, state, user, SC_NO);
    ScMembership as_group = sc_membership_new(scratch, state, user, SC_MAYBE);
    Sifted *sifted = SC_NEW(arena, Sifted);
    sifted->state = state;
    SC_EACH (const ScLimit, limit, state->other_limits) {
        ScList names = limit->consumers[SC_BY_USER].names;
        ScTruth truth = is_plain(names) ? sc_member_of_list(&as_user, names) : SC_YES;
        if (truth == SC_NO && !user->groups_known && sc_lists_stranger(state, names))
            truth = sc_member_of_list(&as_group, names);
        if (truth == SC_MAYBE && is_on_users_alone(limit))
            truth = doubtful_left > 0 && doubtful_left-- ? SC_MAYBE : SC_NO;
        if (truth != SC_NO)
            sc_list_add(arena, &sifted->limits, limit);
    }
    sc_list_add(arena, &user->sifted_limits, sifted);
}
