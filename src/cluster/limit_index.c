/* Stores each limit under the queues, projects or applications that it names, so that a job need
 * not try every limit. tests/test_limit_index.c shows that no limit is missed. */
#include "cluster/limit_index.h"

#include "cluster/build/builder.h"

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

static void add_to_index(ScBuilder *builder, ScLimit *limit)
{
    ScClusterState *state = builder->state;
    for (ScConsumerKind kind = SC_CONSUMERS - 1; kind > SC_BY_USER; kind--) {
        if (!has_only_names(limit->consumers[kind].names))
            continue;
        if (!state->limits_by_name[kind])
            state->limits_by_name[kind] = sc_text_table(builder->arena);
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
        add_to_index(builder, limit);
    }
}

/* Both lists are sorted by position, and so is the result. */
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

ScList sc_limits_to_try(ScArena *arena, const ScClusterState *state,
                        const char *const names[SC_CONSUMERS])
{

    ScList limits = state->other_limits;
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS; kind++) {
        const ScList *named = state->limits_by_name[kind] && names[kind]
                                  ? g_hash_table_lookup(state->limits_by_name[kind], names[kind])
                                  : NULL;
        if (named)
            limits = merged(arena, limits, *named);
    }
    return limits;
}
