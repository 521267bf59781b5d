/* What the batch system adds to hosts: slots, state, affinity and JL/U, from lsb.hosts and bhosts.
 */
#include "cluster/build/builder.h"

#include "cluster/host_list.h"

#include <string.h>

typedef enum { BY_NAME, BY_MODEL, BY_TYPE, BY_DEFAULT, MATCHES } Match;

/* A row of the Host section. */
typedef struct {
    ScEntry entry;
    const ScField *slots, *user_slots;
    gint64 mxj;
    ScTruth affinity;
    gboolean affinity_unset;
    const ScWeek *window;
} Row;

typedef struct {
    ScBuilder *builder;
    const Row **rows;          /* by host */
    const ScField **saved_mxj; /* by host: bhosts' MAX, where that counts */
    GHashTable *user_limits;   /* a JL/U's place or value to its ScHostSet */
    const Row *current;
    const Row *fallback;
    guint next; /* the host that the next row is likely to name */
} Batch;

static Row *read_row(ScBuilder *builder, const ScRecord *record)
{
    Row *row = SC_NEW(builder->arena, Row);
    row->entry = (ScEntry){builder, SC_REC_BATCH_HOST, record, NULL};
    row->slots = sc_entry_field(&row->entry, "MXJ");
    row->user_slots = sc_entry_field(&row->entry, "JL/U");
    row->mxj = SC_OPEN;
    if (sc_field_is_set(row->slots) && strcmp(row->slots->value, "!") == 0)
        row->mxj = SC_MXJ_CPUS;
    else if (sc_field_is_set(row->slots) && !sc_entry_count(&row->entry, row->slots, &row->mxj))
        row->mxj = SC_MXJ_UNKNOWN;
    const char *affinity = sc_entry_text(&row->entry, "AFFINITY");
    row->affinity = affinity && g_ascii_toupper(*affinity) != 'N' ? SC_YES : SC_NO;
    row->affinity_unset = !affinity;
    row->window = sc_entry_windows(&row->entry, sc_entry_field(&row->entry, "DISPATCH_WINDOW"));
    return row;
}

static void give_row(Batch *batch, guint host)
{
    if (host != SC_UNLISTED && !batch->rows[host])
        batch->rows[host] = batch->current;
}

static void give_row_by_name(const char *name, void *data)
{
    Batch *batch = data;
    give_row(batch, sc_state_next_host(batch->builder->state, name, &batch->next));
}

static void match_row(Batch *batch, const char *name, Match match)
{
    ScBuilder *builder = batch->builder;
    const ScClusterState *state = builder->state;
    gboolean is_default = g_ascii_strcasecmp(name, "default") == 0;
    const ScHostSet *set = NULL;
    if (match == BY_NAME && !strchr(name, '*') &&
        !g_hash_table_contains(state->host_groups, name)) {
        if (sc_entry_may_expand(&batch->current->entry, name))
            sc_host_pattern_expand(name, give_row_by_name, batch);
        return;
    }
    if (match == BY_NAME)
        set = sc_entry_hosts(&batch->current->entry,
                             sc_entry_field(&batch->current->entry, "HOST_NAME"));
    else if (is_default != (match == BY_DEFAULT) ||
             sc_state_next_host(state, name, &batch->next) != SC_UNLISTED || strpbrk(name, "*["))
        return;
    if (is_default && !batch->fallback)
        batch->fallback = batch->current;
    for (guint host = 0; host < state->host_count; host++) {
        const char *word =
            match == BY_MODEL ? builder->specs[host].model : builder->specs[host].type;
        if (match == BY_NAME ? sc_host_set_has(set, host) == SC_YES
                             : is_default || (word && g_ascii_strcasecmp(word, name) == 0))
            give_row(batch, host);
    }
}

/* Whether some row is for a type or model, and so may cover hosts whose own are not known. */
static gboolean has_class_rows(const ScBuilder *builder, ScList rows)
{
    guint next = 0;
    SC_EACH (const Row, row, rows) {
        const char *name = sc_entry_text(&row->entry, "HOST_NAME");
        if (name && !strpbrk(name, "*[") && g_ascii_strcasecmp(name, "default") != 0 &&
            sc_state_next_host(builder->state, name, &next) == SC_UNLISTED &&
            !g_hash_table_contains(builder->state->host_groups, name))
            return TRUE;
    }
    return FALSE;
}

static void add_user_limit(Batch *batch, guint host, const ScEntry *entry, const ScField *field)
{
    ScBuilder *builder = batch->builder;
    gint64 slots = 0;
    if (!sc_entry_count(entry, field, &slots))
        return;
    ScHostSet *set = g_hash_table_lookup(batch->user_limits, field->value);
    if (!set) {
        set = sc_host_set_new(builder->arena, builder->state->host_count);
        g_hash_table_insert(batch->user_limits, (char *)field->value, set);
        sc_list_add(builder->arena, &builder->telling_sets, set);
        ScField own = sc_entry_own_field(entry, field);
        sc_add_old_limit(builder, SC_STYLE_HOST_JL_U, (double)slots,
                         sc_field_location(builder, &own))
            ->hosts = set;
    }
    sc_host_set_add(set, host, SC_YES);
}

static void apply_rows(Batch *batch, ScList rows)
{
    ScBuilder *builder = batch->builder;
    for (Match match = BY_NAME; match < MATCHES; match++) {
        SC_EACH (Row, row, rows) {
            const char *name = match == BY_NAME ? sc_entry_name(&row->entry, "HOST_NAME")
                                                : sc_entry_text(&row->entry, "HOST_NAME");
            batch->current = row;
            if (name)
                match_row(batch, name, match);
        }
    }
    gboolean class_rows = has_class_rows(builder, rows);
    for (guint host = 0; host < builder->state->host_count; host++) {
        ScHostSpec *spec = &builder->specs[host];
        const Row *row = batch->rows[host];
        gboolean unsure =
            builder->state->hosts[host].name_cut || (class_rows && !(spec->type && spec->model));
        if (unsure && (!row || row == batch->fallback) && (class_rows || rows.length > 1 || !row)) {
            batch->rows[host] = NULL;
        } else if (row) {
            spec->mxj = row->mxj;
            spec->affinity = row->affinity;
            spec->affinity_unset = row->affinity_unset;
            spec->window = row->window;
        } else if (builder->state->coverage[SC_REC_BATCH_HOST] == SC_COVERS_ALL) {
            /* A Host section that leaves a host out keeps it from batch work. */
            spec->mxj = rows.length ? 0 : SC_OPEN;
        }
    }
}

static ScHostState state_of(const char *status)
{
    static const char *const down[] = {"unavail", "unreach", "closed_lim", "unlicensed", NULL};
    static const char *const busy[] = {"closed",      "closed_full",    "closed_excl",
                                       "closed_busy", "closed_cu_excl", NULL};
    if (!status || g_ascii_strncasecmp(status, "ok", 2) == 0)
        return SC_HOST_OPEN;
    g_autofree char *lower = g_ascii_strdown(status, -1);
    return g_strv_contains(down, lower)   ? SC_HOST_DOWN
           : g_strv_contains(busy, lower) ? SC_HOST_BUSY
                                          : SC_HOST_CLOSED;
}

static gboolean beats_configuration(const ScBuilder *builder, const ScRecord *record)
{
    return (record->rank == SC_RANK_LIVE) != builder->trust_saved;
}

static void apply_saved_slots(Batch *batch, const ScEntry *entry, guint host)
{
    ScBuilder *builder = batch->builder;
    ScHostSpec *spec = &builder->specs[host];
    const ScField *field = sc_entry_field(entry, "MAX");
    gint64 slots = SC_OPEN;
    if (!field || batch->saved_mxj[host] ||
        (sc_field_is_set(field) && !sc_entry_count(entry, field, &slots)))
        return;
    /* A host that is down shows 0 or 1 in place of its CPUs. */
    if (spec->state == SC_HOST_DOWN && (slots <= 1 || slots == SC_OPEN))
        return;
    batch->saved_mxj[host] = field;
    gboolean configured = spec->mxj >= 0 && slots != spec->mxj;
    const Row *row = batch->rows[host];
    ScField own = sc_entry_own_field(entry, field);
    if (configured)
        sc_builder_disagree(
            builder, NULL,
            sc_printf(builder->arena, "the slots of %s", builder->state->hosts[host].name),
            &(ScField){.file = row ? row->entry.record->file : "lsb.hosts",
                       .line = row ? row->entry.record->line : 0},
            &own);
    if (!configured || beats_configuration(builder, entry->record))
        spec->mxj = slots;
}

static void apply_saved_state(Batch *batch, const ScHostRow *saved, gboolean *seen,
                              gboolean *limited)
{
    ScBuilder *builder = batch->builder;
    ScEntry entry = {builder, SC_REC_HOST_STATE, saved->record, NULL};
    ScHostSpec *spec = &builder->specs[saved->host];
    const char *status = sc_entry_text(&entry, "STATUS");
    if (status && !seen[saved->host]) {
        seen[saved->host] = TRUE;
        spec->state = state_of(status);
        sc_entry_count(&entry, sc_entry_field(&entry, "NJOBS"), &spec->used);
    }
    apply_saved_slots(batch, &entry, saved->host);
    const ScField *field = sc_entry_field(&entry, "JL/U");
    const Row *row = batch->rows[saved->host];
    if (!field || limited[saved->host])
        return;
    const char *configured =
        row && sc_field_is_set(row->user_slots) ? row->user_slots->value : SC_UNSET;
    if (row && strcmp(configured, field->value) != 0) {
        ScField trusted = row->user_slots ? sc_entry_own_field(&row->entry, row->user_slots)
                                          : (ScField){.file = "lsb.hosts"};
        ScField own = sc_entry_own_field(&entry, field);
        sc_builder_disagree(builder, NULL, "JL/U", &trusted, &own);
    }
    if (!row || beats_configuration(builder, saved->record)) {
        limited[saved->host] = TRUE;
        add_user_limit(batch, saved->host, &entry, field);
    }
}

void sc_build_batch_hosts(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    if (state->made_up)
        return;
    g_autoptr(ScArena) scratch = sc_arena_new();
    Batch batch = {.builder = builder,
                   .rows = SC_NEW_ARRAY(scratch, const Row *, state->host_count),
                   .saved_mxj = SC_NEW_ARRAY(scratch, const ScField *, state->host_count),
                   .user_limits = sc_builder_table(builder)};
    ScList list = sc_builder_records(builder, SC_REC_BATCH_HOST);
    ScList rows = {0};
    SC_EACH (const ScRecord, record, list)
        sc_list_add(scratch, &rows, read_row(builder, record));
    apply_rows(&batch, rows);

    gboolean *seen = SC_NEW_ARRAY(scratch, gboolean, state->host_count);
    gboolean *limited = SC_NEW_ARRAY(scratch, gboolean, state->host_count);
    SC_EACH (const ScHostRow, saved, builder->state_rows)
        apply_saved_state(&batch, saved, seen, limited);
    for (guint host = 0; host < state->host_count; host++) {
        if (batch.rows[host] && !limited[host])
            add_user_limit(&batch, host, &batch.rows[host]->entry, batch.rows[host]->user_slots);
    }
}
