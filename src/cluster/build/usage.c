/* Finds how much of each limit is in use, from the output of busers, bqueues and blimits. */
#include "cluster/build/steps.h"

#include "cluster/build/limits.h"

static ScUsage usage_of(ScBuilder *builder, const ScRecord *record)
{
    return (ScUsage){.output_time = record->output_time,
                     .location = sc_file_line_text(builder->arena, record->file, record->line)};
}

/* Adds up the slots of running and suspended jobs for each name. Of two rows for one name, the more
 * trusted one is used. */
static GHashTable *gather_counters(ScBuilder *builder, ScRecordKind kind, const char *name_key)
{
    static const char *const held[] = {"RUN", "SUSP", "SSUSP", "USUSP"};
    GHashTable *counters = sc_text_table(builder->arena);
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list) {
        const ScField *name = sc_record_field(record, name_key, builder->minute);
        if (!name || !sc_record_field(record, "RUN", builder->minute))
            continue;
        if (g_hash_table_contains(counters, name->value))
            continue;
        ScUsage usage = usage_of(builder, record);
        for (gsize i = 0; i < G_N_ELEMENTS(held); i++) {
            const ScField *field = sc_record_field(record, held[i], builder->minute);
            const char *text = field ? field->value : "";
            double slots = 0;
            usage.used += sc_number_scan(&text, &slots) ? slots : 0;
        }
        g_hash_table_insert(counters, (char *)name->value,
                            SC_COPY(builder->arena, ScUsage, &usage));
    }
    return counters;
}

/* "2/4", or "-/4" when nothing is used. */
static gboolean read_cell(const char *cell, ScUsage *usage)
{
    if (*cell == '-')
        cell++;
    else if (!sc_number_scan(&cell, &usage->used))
        return FALSE;
    return *cell++ == '/' && sc_number_scan(&cell, &usage->amount) && !*cell;
}

/* A heading that is not a keyword of a Limit section is the name of a resource. */
static void set_limited(ScUsage *usage, const char *heading)
{
    const ScLimitKeyword *keyword = sc_limit_keyword(heading);
    usage->limited = keyword ? keyword->limited : SC_LIMITS_RESOURCE;
    usage->is_size = keyword && keyword->resource;
    if (usage->limited == SC_LIMITS_RESOURCE)
        usage->resource = usage->is_size ? keyword->resource : heading;
}

/* Makes a limit from a row of blimits whose Limit section was not read. It applies only to the
 * consumers that the row shows. */
static const ScLimit *add_shown_limit(const ScEntry *entry, const ScUsage *usage)
{
    ScBuilder *builder = entry->builder;
    ScLimit *limit = SC_MAKE(builder->arena, ScLimit, .name = usage->name,
                             .location = usage->location, .limited = usage->limited,
                             .resource = usage->resource, .amount = {usage->amount, SC_BARE});
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++)
        limit->consumers[kind].names =
            sc_field_words(builder, sc_entry_set_field(entry, sc_consumer_keys[kind][0]));
    const ScField *hosts = sc_entry_set_field(entry, "HOSTS");
    limit->host_names.names = sc_field_words(builder, hosts);
    limit->hosts = sc_entry_hosts(entry, hosts);
    limit->from_blimits = TRUE;
    limit->may_be_per_host =
        hosts && (sc_state_host(builder->state, hosts->value) == SC_UNLISTED ||
                  g_hash_table_contains(builder->state->host_groups, hosts->value));
    sc_list_add(builder->arena, &builder->state->limits, limit);
    return limit;
}

/* `defines`: the row also has to serve as the definition of its limit. `seen` has the cells read so
 * far, so that output given twice counts once. */
static void read_row(const ScEntry *entry, gboolean defines, GHashTable *seen)
{
    ScArena *arena = entry->builder->arena;
    ScUsage row = usage_of(entry->builder, entry->record);
    const char *key = row.name = entry->subject;
    gboolean unclear = sc_entry_text(entry, "UNCLEAR") != NULL;
    for (guint i = 0; i <= SC_CONSUMERS && !unclear; i++) {
        const char *shown = sc_entry_text(entry, sc_consumer_keys[i][0]);
        if (i < SC_CONSUMERS)
            row.consumers[i] = shown;
        key = sc_printf(arena, "%s %s", key, shown ? shown : SC_UNSET);
    }
    SC_EACH (const ScField, field, entry->record->fields) {
        ScUsage usage = row;
        if (!read_cell(field->value, &usage) || strcmp(field->key, "INELIGIBLE") == 0)
            continue;
        set_limited(&usage, field->key);
        char *cell_key = sc_printf(arena, "%s %s", key, field->key);
        if (!g_hash_table_add(seen, cell_key))
            continue;
        /* blimits does not show the unit of a size, and a wrong unit would refuse good jobs. */
        if (defines && !unclear && !usage.is_size)
            usage.limit = add_shown_limit(entry, &usage);
        sc_list_add(arena, &entry->builder->state->limit_usage, SC_COPY(arena, ScUsage, &usage));
    }
}

static void read_limit_rows(ScBuilder *builder)
{
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScLimit, limit, builder->state->limits)
        g_hash_table_add(defined, (char *)limit->name);
    gboolean complete = builder->records->coverage[SC_REC_LIMIT] == SC_COVERS_ALL;
    ScList list = sc_builder_records(builder, SC_REC_LIMIT_USE);
    SC_EACH (const ScRecord, record, list) {
        const ScField *name = sc_list_first(record->fields);
        ScEntry entry = {builder, SC_REC_LIMIT, record, name->value};
        read_row(&entry,
                 !g_hash_table_contains(defined, name->value) &&
                     (!complete || record->rank == SC_RANK_LIVE ||
                      sc_limit_outlives_configuration(&entry)),
                 seen);
    }
}

void sc_build_usage(ScBuilder *builder)
{
    builder->state->user_usage = gather_counters(builder, SC_REC_USER, "USER_NAME");
    builder->state->queue_usage = gather_counters(builder, SC_REC_QUEUE, "QUEUE_NAME");
    read_limit_rows(builder);
    SC_EACH (const ScHostRow, row, builder->state_rows) {
        if (row->record->output_time && sc_record_field(row->record, "NJOBS", builder->minute))
            builder->state->host_usage_time = row->record->output_time;
    }
    SC_EACH (const ScRecord, record, builder->records->by_kind[SC_REC_HOST_DOWN]) {
        const ScField *name = sc_list_first(record->fields);
        guint host = sc_state_host(builder->state, name->value);
        gboolean outdated =
            record->output_time && record->output_time < builder->state->host_usage_time;
        if (host != SC_UNLISTED && !outdated)
            builder->specs[host].state = SC_HOST_DOWN;
    }
}
