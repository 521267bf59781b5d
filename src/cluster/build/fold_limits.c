/* Some sites write one and the same limit for each of thousands of hosts. Folded into one, such
 * limits cost a job no more than a single limit does. */
#include "cluster/build/builder.h"

/* What a limit on each of some hosts says, those hosts aside. NULL for any other limit. */
static const char *terms_of(ScBuilder *builder, const ScLimit *limit)
{
    ScList hosts = limit->host_names.names;
    if (limit->style != SC_STYLE_SECTION || !limit->hosts || limit->stated)
        return NULL;
    if (!limit->host_names.each &&
        (hosts.length != 1 || sc_state_host(builder->state, sc_list_first(hosts)) == SC_UNLISTED ||
         g_hash_table_contains(builder->state->host_groups, sc_list_first(hosts))))
        return NULL;
    GString *terms = g_string_new(limit->resource);
    for (const ScConsumer *consumer = limit->consumers; consumer < limit->consumers + SC_CONSUMERS;
         consumer++) {
        g_string_append_c(terms, consumer->each ? '\n' : '\t');
        SC_EACH (const char, name, consumer->names)
            g_string_append_c(g_string_append(terms, name), ' ');
    }
    sc_count_append(terms, limit->limited * 2 + (guint)limit->percent, 2);
    sc_amount_append(terms, limit->amount);
    return sc_string_finish(builder->scratch, terms);
}

static ScLimit *folded(ScBuilder *builder, ScList alike)
{
    ScLimit *limit = SC_COPY(builder->arena, ScLimit, sc_list_first(alike));
    ScHostSet *hosts = sc_host_set_new(builder->arena, builder->state->host_count);
    SC_EACH (const ScLimit, one, alike)
        sc_host_set_unite(hosts, one->hosts);
    sc_list_extend(builder->arena, &limit->members, alike);
    limit->hosts = hosts;
    limit->host_names.each = TRUE;
    return limit;
}

void sc_fold_limits(ScBuilder *builder)
{
    ScList limits = builder->state->limits;
    g_autoptr(GHashTable) by_terms = g_hash_table_new(g_str_hash, g_str_equal);
    ScList **alike = SC_NEW_ARRAY(builder->scratch, ScList *, limits.length);
    /* What is in use is counted by a limit's name, so such a limit stays apart. */
    g_autoptr(GHashTable) in_use = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScUsage, usage, builder->state->limit_usage) {
        if (usage->used > 0 && usage->name)
            g_hash_table_add(in_use, (char *)usage->name);
    }
    for (guint i = 0; i < limits.length; i++) {
        const ScLimit *limit = limits.items[i];
        const char *terms = terms_of(builder, limit);
        if (!terms || (limit->name && g_hash_table_contains(in_use, limit->name)))
            continue;
        alike[i] = g_hash_table_lookup(by_terms, terms);
        if (!alike[i])
            g_hash_table_insert(by_terms, (char *)terms,
                                alike[i] = SC_NEW(builder->scratch, ScList));
        sc_list_add(builder->scratch, alike[i], limits.items[i]);
    }
    builder->state->limits = (ScList){0};
    for (guint i = 0; i < limits.length; i++) {
        if (!alike[i] || alike[i]->length == 1)
            sc_list_add(builder->arena, &builder->state->limits, limits.items[i]);
        else if (sc_list_first(*alike[i]) == limits.items[i])
            sc_list_add(builder->arena, &builder->state->limits, folded(builder, *alike[i]));
    }
}
