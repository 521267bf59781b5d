/* Builds what several hosts or queues share: the host partitions of lsb.hosts, the guaranteed pools
 * of lsb.resources, and the slot pools of lsb.queues. */
#include "cluster/build/steps.h"

#include "resreq/parse.h"

/* Adds a pool with its name and hosts to `pools`. NULL if it has no name. */
static ScHostPool *add_pool(const ScEntry *entry, const char *name_key, ScList *pools)
{
    ScArena *arena = entry->builder->arena;
    const char *name = sc_entry_required(entry, name_key);
    if (!name)
        return NULL;
    SC_ADD(arena, pools, ScHostPool, name,
           sc_file_line_text(arena, entry->record->file, entry->record->line),
           .hosts = sc_entry_hosts(entry, sc_entry_field(entry, "HOSTS")));
    return sc_list_last(*pools);
}

/* The name of a partition can be used wherever that of a host group can. */
static void add_partition(const ScEntry *entry)
{
    ScBuilder *builder = entry->builder;
    ScClusterState *state = builder->state;
    ScHostPool *partition = sc_entry_required(entry, "HOSTS")
                                ? add_pool(entry, "HPART_NAME", &state->host_partitions)
                                : NULL;
    if (!partition)
        return;
    partition->users = sc_field_share_holders(builder, sc_entry_field(entry, "USER_SHARES"));
    ScHostSet *hosts = sc_host_set_new(builder->arena, state->host_count);
    sc_host_set_unite(hosts, partition->hosts);
    hosts->has_all = FALSE;
    if (!g_hash_table_contains(state->host_groups, partition->name))
        g_hash_table_insert(state->host_groups, (char *)partition->name, hosts);
}

static const ScExpr *read_select(const ScEntry *entry, const ScField *field)
{
    ScDiags diags = {.arena = entry->builder->arena};
    ScSource source = {
        .text = field->value, .option = field->key, .file = field->file, .line = field->line};
    g_autoptr(GError) error = NULL;
    const ScResreq *resreq =
        sc_resreq_parse(SC_COPY(diags.arena, ScSource, &source), &diags, &error);
    const ScSimple *simple = resreq ? sc_resreq_simple(resreq) : NULL;
    if (!simple)
        sc_entry_bad_value(entry, field, "a condition, as in select[...]");
    return simple ? simple->select : NULL;
}

static void add_guaranteed_pool(const ScEntry *entry)
{
    ScBuilder *builder = entry->builder;
    ScHostPool *pool = add_pool(entry, "NAME", &builder->state->guaranteed_pools);
    if (!pool)
        return;
    const ScField *select = sc_entry_set_field(entry, "RES_SELECT");
    pool->select = select ? read_select(entry, select) : NULL;
    const char *type = sc_entry_text(entry, "TYPE");
    ScList words = sc_text_split(builder->arena, type ? type : "", "[]" SC_BLANKS);
    if (words.length == 2 && g_ascii_strcasecmp(words.items[0], "resource") == 0)
        pool->resource = words.items[1];
}

void sc_build_host_pools(ScBuilder *builder)
{
    ScList partitions = sc_builder_records(builder, SC_REC_HOST_PARTITION);
    SC_EACH (const ScRecord, record, partitions)
        add_partition(&(ScEntry){builder, SC_REC_HOST_PARTITION, record, NULL});
    ScList pools = sc_builder_records(builder, SC_REC_GUARANTEED_POOL);
    SC_EACH (const ScRecord, record, pools)
        add_guaranteed_pool(&(ScEntry){builder, SC_REC_GUARANTEED_POOL, record, NULL});
}

/* It is not documented what LSF does with a value in any other queue than the pool's first. So a
 * verdict on `queue` is not certain if such a value is the only one, or differs from the first. */
static void report_misplaced_size(ScBuilder *builder, const ScQueueConfig *queue,
                                  const ScQueueConfig *first, const ScQueueConfig *size)
{
    gboolean differs = queue->pool_slots_location && queue->pool_slots != size->pool_slots;
    if (size == first && !differs)
        return;
    sc_read_error_add(
        builder->arena, &builder->state->read_errors,
        (ScReadError){.kinds = SC_KIND(SC_REC_QUEUE),
                      .subject = queue->name,
                      .file = (differs ? queue : size)->pool_slots_location},
        "MAX_SLOTS_IN_POOL belongs in %s, the first queue of slot pool %s; for queue %s, "
        "slotcalc uses the value at %s",
        first->name, queue->slot_pool, queue->name, size->pool_slots_location);
}

/* MAX_SLOTS_IN_POOL in the first queue of a SLOT_POOL bounds all queues of the pool. */
void sc_build_slot_pools(ScBuilder *builder)
{
    /* From the name of a pool to its first queue, and to the first that states its size. */
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScQueueConfig, queue, builder->state->queues) {
        if (queue->slot_pool && !g_hash_table_contains(firsts, queue->slot_pool))
            g_hash_table_insert(firsts, (char *)queue->slot_pool, (void *)queue);
        if (queue->slot_pool && queue->pool_slots_location &&
            !g_hash_table_contains(sizes, queue->slot_pool))
            g_hash_table_insert(sizes, (char *)queue->slot_pool, (void *)queue);
    }
    SC_EACH (const ScQueueConfig, queue, builder->state->queues) {
        const ScQueueConfig *size =
            queue->slot_pool ? g_hash_table_lookup(sizes, queue->slot_pool) : NULL;
        if (!size)
            continue;
        report_misplaced_size(builder, queue, g_hash_table_lookup(firsts, queue->slot_pool), size);
        ScLimit *limit = sc_builder_add_old_limit(
            builder, SC_STYLE_SLOT_POOL, (double)size->pool_slots, size->pool_slots_location);
        limit->owner = sc_printf(builder->arena, "slot pool %s", queue->slot_pool);
        limit->consumers[SC_BY_QUEUE].names = sc_list_of(builder->arena, queue->name);
        limit->consumers[SC_BY_QUEUE].literal = TRUE;
    }
}
