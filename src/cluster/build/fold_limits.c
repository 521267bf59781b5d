/* Some clusters repeat the same limit for each of thousands of hosts. Limits that differ only in
 * their hosts are folded into one PER_HOST limit, which keeps the originals as its `members`. */
#include "cluster/build/steps.h"

#include "cluster/keywords.h"

static void append_consumers(GString *key, const ScLimit *limit)
{
    for (const ScConsumer *consumer = limit->consumers; consumer < limit->consumers + SC_CONSUMERS;
         consumer++) {
        g_string_append_c(key, consumer->each ? '\n' : '\t');
        SC_EACH (const char, name, consumer->names)
            g_string_append_c(g_string_append(key, name), ' ');
    }
}

/* A text that is equal for limits that can be folded together. NULL if the limit cannot be folded,
 * for example because several hosts share its amount. */
static const char *folding_key(ScBuilder *builder, const ScLimit *limit, GHashTable *doubtful)
{
    ScList hosts = limit->host_names.names;
    if (limit->style != SC_STYLE_SECTION || !limit->hosts || limit->from_pending_reason)
        return NULL;
    if (!limit->host_names.each &&
        (hosts.length != 1 || sc_state_host(builder->state, sc_list_first(hosts)) == SC_UNLISTED ||
         g_hash_table_contains(builder->state->host_groups, sc_list_first(hosts))))
        return NULL;
    GString *key = g_string_new(limit->resource);
    append_consumers(key, limit);
    g_string_append_printf(key, "\n%u %d %d ", (guint)limit->limited, limit->percent,
                           limit->location && g_hash_table_contains(doubtful, limit->location));
    sc_amount_append(key, limit->amount);
    return sc_string_finish(builder->scratch, key);
}

static ScLimit *folded(ScBuilder *builder, ScList alike)
{
    ScLimit *limit = SC_COPY(builder->arena, ScLimit, sc_list_first(alike));
    ScHostSet *hosts = sc_builder_draft_set(builder, 0);
    SC_EACH (const ScLimit, one, alike)
        sc_host_set_unite(hosts, one->hosts);
    sc_list_extend(builder->arena, &limit->folded, alike);
    limit->hosts = sc_builder_keep_set(builder, hosts, NULL);
    limit->host_names.each = TRUE;
    return limit;
}

/* The locations of the limits with a keyword that might keep a job out of them. These are folded
 * only with each other, because a reason names just a few of the limits that were folded. */
static GHashTable *doubtful_limits(ScBuilder *builder)
{
    GHashTable *locations = sc_text_table(builder->scratch);
    SC_EACH (const ScSkippedKeyword, skipped, builder->state->skipped_keywords) {
        if (skipped->place == SC_REC_LIMIT && skipped->row->class != SC_KEYWORD_TIGHTENS)
            g_hash_table_add(locations, (char *)skipped->subject);
    }
    return locations;
}

void sc_fold_limits(ScBuilder *builder)
{
    ScList limits = builder->state->limits;
    GHashTable *doubtful = doubtful_limits(builder);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    ScList **alike = SC_NEW_ARRAY(builder->scratch, ScList *, limits.length);
    /* blimits shows usage by the name of a limit, so a limit that is in use is not folded. */
    g_autoptr(GHashTable) in_use = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScUsage, usage, builder->state->limit_usage) {
        if (usage->used > 0 && usage->name)
            g_hash_table_add(in_use, (char *)usage->name);
    }
    for (guint i = 0; i < limits.length; i++) {
        const ScLimit *limit = limits.items[i];
        const char *key = folding_key(builder, limit, doubtful);
        if (!key || (limit->name && g_hash_table_contains(in_use, limit->name)))
            continue;
        alike[i] = g_hash_table_lookup(by_key, key);
        if (!alike[i])
            g_hash_table_insert(by_key, (char *)key, alike[i] = SC_NEW(builder->scratch, ScList));
        sc_list_add(builder->scratch, alike[i], limits.items[i]);
    }
    builder->state->limits = (ScList){0};
    for (guint i = 0; i < limits.length && !builder->error; i++) {
        if (!alike[i] || alike[i]->length == 1)
            sc_list_add(builder->arena, &builder->state->limits, limits.items[i]);
        else if (sc_list_first(*alike[i]) == limits.items[i])
            sc_list_add(builder->arena, &builder->state->limits, folded(builder, *alike[i]));
    }
}
