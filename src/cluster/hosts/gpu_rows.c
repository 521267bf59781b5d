/* Finds out which host each record of a listing of GPUs describes. Such a listing leaves out the
 * hosts without GPUs, and lsload sorts it by load, so the order of its rows tells nothing. */
#include "cluster/hosts/gpu_rows.h"

#include "cluster/build/newest.h"

static gboolean may_be_named(const ScHost *host, const char *start)
{
    gsize length = host->name_truncated ? MIN(strlen(host->name), strlen(start)) : strlen(start);
    return g_ascii_strncasecmp(host->name, start, length) == 0;
}

/* Whether the records differ in nothing but the use of the GPUs. */
static gboolean are_alike(ScList records)
{
    static const char *const keys[] = {"NGPUS", "MODEL", "MODEL_START", "MTOTAL", "VENDOR"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const ScField *first = sc_record_field(sc_list_first(records), keys[i], 0);
        SC_EACH (const ScRecord, record, records) {
            const ScField *field = sc_record_field(record, keys[i], 0);
            if (g_strcmp0(first ? first->value : NULL, field ? field->value : NULL) != 0)
                return FALSE;
        }
    }
    return TRUE;
}

static void add_row(ScBuilder *builder, const ScRecord *record, guint host)
{
    if (host != SC_UNLISTED)
        SC_ADD(builder->scratch, &builder->gpu_rows, ScHostRow, record, host);
}

/* `records` are those of one output that have the same truncated name. If it is not clear which
 * host has which, each host that may be meant gets a row without a record. */
static void match_namesakes(ScBuilder *builder, ScList records, ScHostAdder *add, void *data)
{
    const char *name = sc_record_name(sc_list_first(records), SC_REC_HOST_GPU);
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint host = 0; host < builder->state->host_count; host++) {
        if (may_be_named(&builder->state->hosts[host], name))
            g_array_append_val(hosts, host);
    }
    for (guint i = 0; !hosts->len && i < records.length; i++)
        add_row(builder, records.items[i], add(records.items[i], data));
    gboolean is_clear = hosts->len == records.length && are_alike(records);
    for (guint i = 0; i < hosts->len; i++)
        add_row(builder, is_clear ? records.items[i] : NULL, g_array_index(hosts, guint, i));
}

static ScList *namesakes_of(ScBuilder *builder, GHashTable *table, const ScRecord *record)
{
    char *key = sc_printf(builder->scratch, "%p %s", (const void *)record->output,
                          sc_record_name(record, SC_REC_HOST_GPU));
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, key, SC_NEW(builder->scratch, ScList));
    return g_hash_table_lookup(table, key);
}

void sc_match_gpu_rows(ScBuilder *builder, ScHostAdder *add, void *data)
{
    ScList records = sc_builder_records(builder, SC_REC_HOST_GPU);
    GHashTable *namesakes = sc_text_table(builder->scratch);
    SC_EACH (const ScRecord, record, records) {
        if (record->name_truncated)
            sc_list_add(builder->scratch, namesakes_of(builder, namesakes, record), record);
    }
    SC_EACH (const ScRecord, record, records) {
        const char *name = sc_record_name(record, SC_REC_HOST_GPU);
        const ScList *same =
            record->name_truncated ? namesakes_of(builder, namesakes, record) : NULL;
        if (!same)
            add_row(builder, record, sc_state_host(builder->state, name));
        else if (record == sc_list_first(*same))
            match_namesakes(builder, *same, add, data);
    }
}
