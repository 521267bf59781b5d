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

/* Reports a second value, unless it is the same. The larger one cannot stop a job wrongly. */
static const ScQueueConfig *larger(ScBuilder *builder, const ScQueueConfig *a,
                                   const ScQueueConfig *b)
{
    if (a && a->pool_slots != b->pool_slots)
        sc_read_error_add(
            builder->arena, &builder->state->read_errors,
            (ScReadError){.kinds = SC_KIND(SC_REC_QUEUE),
                          .subject = a->pool_slots < b->pool_slots ? a->name : b->name,
                          .file = b->pool_slots_location},
            "slot pool %s has another MAX_SLOTS_IN_POOL at %s; slotcalc uses the larger",
            b->slot_pool, a->pool_slots_location);
    return a && a->pool_slots >= b->pool_slots ? a : b;
}

/* MAX_SLOTS_IN_POOL bounds all queues of a SLOT_POOL, although only one of them need state it. */
void sc_build_slot_pools(ScBuilder *builder)
{
    /* From the name of a pool to the queue that states its size. */
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScQueueConfig, queue, builder->state->queues) {
        if (queue->slot_pool && queue->pool_slots_location)
            g_hash_table_insert(
                sizes, (char *)queue->slot_pool,
                (void *)larger(builder, g_hash_table_lookup(sizes, queue->slot_pool), queue));
    }
    SC_EACH (const ScQueueConfig, queue, builder->state->queues) {
        const ScQueueConfig *size =
            queue->slot_pool ? g_hash_table_lookup(sizes, queue->slot_pool) : NULL;
        if (!size)
            continue;
        ScLimit *limit = sc_builder_add_old_limit(
            builder, SC_STYLE_SLOT_POOL, (double)size->pool_slots, size->pool_slots_location);
        limit->owner = sc_printf(builder->arena, "slot pool %s", queue->slot_pool);
        limit->consumers[SC_BY_QUEUE].names = sc_list_of(builder->arena, queue->name);
    }
}
