/* Helpers that all the steps of building a state use. */
#include "cluster/build/builder.h"

#include "cluster/limit.h"

ScList sc_builder_records(ScBuilder *builder, ScRecordKind kind)
{
    static const ScRank orders[2][4] = {
        {SC_RANK_OPTION, SC_RANK_LIVE, SC_RANK_CONFIG, SC_RANK_SAVED},
        {SC_RANK_OPTION, SC_RANK_SAVED, SC_RANK_CONFIG, SC_RANK_LIVE}};
    ScList *list = &builder->in_force[kind];
    if (list->length)
        return *list;
    ScList by_rank[SC_RANK_SAVED + 1] = {{0}};
    SC_EACH (const ScRecord, record, builder->records->by_kind[kind]) {
        if (sc_week_has(record->when, builder->minute))
            sc_list_add(builder->scratch, &by_rank[record->rank], record);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(orders[0]); i++) {
        ScList more = by_rank[orders[builder->trust_saved][i]];
        if (list->length)
            sc_list_extend(builder->scratch, list, more);
        else
            *list = more;
    }
    return *list;
}

guint sc_builder_host(ScBuilder *builder, const char *name)
{
    const ScClusterState *state = builder->state;
    guint host = builder->next_host;
    if (host >= state->host_count || state->hosts[host].name_truncated ||
        strcmp(state->hosts[host].name, name) != 0)
        host = sc_state_host(state, name);
    if (host != SC_UNLISTED)
        builder->next_host = host + 1;
    return host;
}

void sc_builder_disagree(ScBuilder *builder, const char *queue, const char *what,
                         const ScField *trusted, const ScField *other)
{
    sc_builder_disagree_at(builder, queue, what,
                           sc_file_line_text(builder->scratch, trusted->file, trusted->line),
                           sc_file_line_text(builder->scratch, other->file, other->line));
}

void sc_builder_disagree_at(ScBuilder *builder, const char *queue, const char *what,
                            const char *trusted, const char *other)
{
    const guint most_kept = 500;
    if (builder->state->disagreements.length >= most_kept)
        return;
    SC_ADD(builder->arena, &builder->state->disagreements, ScDisagreement, queue,
           sc_printf(builder->arena, "%s and %s differ on %s", trusted, other, what));
}

ScLimit *sc_builder_add_old_limit(ScBuilder *builder, ScLimitStyle style, double amount,
                                  const char *location)
{
    ScLimit *limit = sc_limit_new_old(builder->arena, style, amount, location);
    sc_list_add(builder->arena, &builder->state->limits, limit);
    return limit;
}

guint sc_builder_gpu_flags(ScBuilder *builder, const ScOutput *output, guint flags)
{
    flags |= GPOINTER_TO_UINT(g_hash_table_lookup(builder->gpu_outputs, output));
    g_hash_table_insert(builder->gpu_outputs, (void *)output, GUINT_TO_POINTER(flags));
    return flags;
}
