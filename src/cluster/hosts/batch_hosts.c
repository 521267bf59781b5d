/* Adds what lsb.hosts and bhosts say about each host: slots, status, affinity and JL/U. */
#include "cluster/build/steps.h"

#include "cluster/host_list.h"

/* How a row of lsb.hosts can apply to a host. An earlier way wins over a later one. */
typedef enum { BY_NAME, BY_MODEL, BY_TYPE, BY_DEFAULT, MATCHES } Match;

/* A row of the Host section. */
typedef struct {
    ScEntry entry;
    const ScField *slots, *user_slots;
    gint64 mxj;
    ScTruth affinity;
    gboolean affinity_unset, has_cpu_list;
    gboolean names_many; /* its name is a pattern or a host group */
    const ScWeek *window;
} Row;

/* What has been found for one host so far. */
typedef struct {
    const Row *row;
    const Row *rival; /* the largest of the other rows that match it, apart from "default" */
    gboolean has_status, has_max, has_user_limit; /* each is taken from one row of bhosts only */
} Found;

typedef struct {
    ScBuilder *builder;
    Found *hosts;
    GHashTable *user_limits; /* from a value of JL/U to the ScHostSet that has it */
    const Row *current;      /* the row that is being matched */
    const Row *fallback;     /* the row named "default" */
} Batch;

static Row *read_row(ScBuilder *builder, const ScRecord *record)
{
    Row *row = SC_NEW(builder->scratch, Row);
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
    row->has_cpu_list = affinity && g_ascii_toupper(*affinity) == 'C';
    const char *name = sc_entry_text(&row->entry, "HOST_NAME");
    row->names_many =
        name && (strpbrk(name, "*[") || g_hash_table_contains(builder->state->host_groups, name));
    row->window = sc_entry_windows(&row->entry, sc_entry_field(&row->entry, "DISPATCH_WINDOW"));
    return row;
}

static gboolean rows_agree(const Row *a, const Row *b)
{
    return a->mxj == b->mxj && a->affinity == b->affinity &&
           g_strcmp0(sc_entry_text(&a->entry, "JL/U"), sc_entry_text(&b->entry, "JL/U")) == 0;
}

static void give_row(Batch *batch, guint host)
{
    if (host == SC_UNLISTED)
        return;
    Found *found = &batch->hosts[host];
    const Row *row = batch->current;
    if (!found->row)
        found->row = row;
    else if (row != batch->fallback && !rows_agree(row, found->row) &&
             (!found->rival || row->mxj > found->rival->mxj))
        found->rival = row;
}

static void give_row_by_name(const char *name, void *data)
{
    Batch *batch = data;
    give_row(batch, sc_builder_host(batch->builder, name));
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
    else if (is_default != (match == BY_DEFAULT) || sc_state_host(state, name) != SC_UNLISTED ||
             strpbrk(name, "*["))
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

/* Whether some row names a host type or model. It might apply to any host whose type or model is
 * not known. */
static gboolean has_class_rows(const ScBuilder *builder, ScList rows)
{
    SC_EACH (const Row, row, rows) {
        const char *name = sc_entry_text(&row->entry, "HOST_NAME");
        if (name && !strpbrk(name, "*[") && g_ascii_strcasecmp(name, "default") != 0 &&
            sc_state_host(builder->state, name) == SC_UNLISTED &&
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
        sc_list_add(builder->arena, &builder->used_sets, set);
        sc_builder_add_old_limit(builder, SC_STYLE_HOST_JL_U, (double)slots,
                                 sc_field_location(builder, field))
            ->hosts = set;
    }
    sc_host_set_add(set, host, SC_YES);
}

/* Records what the host would get if it had its row by another reading of the rules. */
static void note_other_row(Batch *batch, guint host)
{
    const Found *found = &batch->hosts[host];
    const Row *other = found->rival ? found->rival : batch->fallback;
    if (!other || !(found->rival || found->row->names_many) || rows_agree(found->row, other))
        return;
    ScHostSpec *spec = &batch->builder->specs[host];
    spec->row_rule = found->rival ? SC_RULE_ROW_PRECEDENCE : SC_RULE_ROW_PATTERNS;
    spec->other_mxj = other->mxj;
    spec->other_affinity = other->affinity;
}

static void apply_rows(Batch *batch, ScList rows)
{
    ScBuilder *builder = batch->builder;
    for (Match match = BY_NAME; match < MATCHES; match++) {
        SC_EACH (Row, row, rows) {
            const char *name = match == BY_NAME ? sc_entry_required(&row->entry, "HOST_NAME")
                                                : sc_entry_text(&row->entry, "HOST_NAME");
            batch->current = row;
            if (name)
                match_row(batch, name, match);
        }
    }
    gboolean class_rows = has_class_rows(builder, rows);
    for (guint host = 0; host < builder->state->host_count; host++) {
        ScHostSpec *spec = &builder->specs[host];
        const Row *row = batch->hosts[host].row;
        gboolean unsure = builder->state->hosts[host].name_truncated ||
                          (class_rows && !(spec->type && spec->model));
        if (unsure && (!row || row == batch->fallback) && (class_rows || rows.length > 1 || !row)) {
            batch->hosts[host].row = NULL;
        } else if (row) {
            spec->mxj = row->mxj;
            spec->affinity = row->affinity;
            spec->affinity_unset = row->affinity_unset;
            spec->has_cpu_list = row->has_cpu_list;
            spec->window = row->window;
            note_other_row(batch, host);
        } else if (builder->state->coverage[SC_REC_BATCH_HOST] == SC_COVERS_ALL) {
            /* A host that is missing from the Host section runs no batch jobs. */
            spec->mxj = rows.length ? 0 : SC_OPEN;
            spec->row_rule = rows.length ? SC_RULE_ROW_MISSING : SC_RULE_ROW_UNLIMITED;
            spec->other_mxj = rows.length ? SC_OPEN : SC_MXJ_CPUS;
            spec->other_affinity = spec->affinity;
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
    if (g_strv_contains(down, lower))
        return SC_HOST_DOWN;
    return g_strv_contains(busy, lower) ? SC_HOST_BUSY : SC_HOST_CLOSED;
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
    if (!field || batch->hosts[host].has_max ||
        (sc_field_is_set(field) && !sc_entry_count(entry, field, &slots)))
        return;
    /* For a host that is down, bhosts shows 0 or 1 and not the real number of slots. A host that
     * was closed first keeps that status, but has no size in lshosts. */
    gboolean may_be_down = spec->state == SC_HOST_CLOSED && slots == 1 && spec->ncpus <= 0;
    if (may_be_down || (spec->state == SC_HOST_DOWN && (slots <= 1 || slots == SC_OPEN)))
        return;
    batch->hosts[host].has_max = TRUE;
    gboolean configured = spec->mxj >= 0 && slots != spec->mxj;
    const Row *row = batch->hosts[host].row;
    const ScRecord *record = row ? row->entry.record : &(ScRecord){.file = "lsb.hosts"};
    if (configured)
        sc_builder_disagree(
            builder, NULL,
            sc_printf(builder->arena, "the slots of %s", builder->state->hosts[host].name),
            &(ScField){.file = record->file, .line = record->line}, field);
    if (!configured || beats_configuration(builder, entry->record))
        spec->mxj = slots;
    if (spec->row_rule)
        spec->other_mxj = slots;
}

static void apply_saved_state(Batch *batch, const ScHostRow *saved)
{
    ScBuilder *builder = batch->builder;
    ScEntry entry = {builder, SC_REC_HOST_STATE, saved->record, NULL};
    ScHostSpec *spec = &builder->specs[saved->host];
    Found *found = &batch->hosts[saved->host];
    const char *status = sc_entry_text(&entry, "STATUS");
    if (status && !found->has_status) {
        found->has_status = TRUE;
        spec->state = state_of(status);
        sc_entry_count(&entry, sc_entry_field(&entry, "NJOBS"), &spec->used);
    }
    apply_saved_slots(batch, &entry, saved->host);
    const ScField *field = sc_entry_field(&entry, "JL/U");
    const Row *row = found->row;
    if (!field || found->has_user_limit)
        return;
    const char *configured =
        row && sc_field_is_set(row->user_slots) ? row->user_slots->value : SC_UNSET;
    if (row && strcmp(configured, field->value) != 0) {
        sc_builder_disagree(builder, NULL, "JL/U",
                            row->user_slots ? row->user_slots : &(ScField){.file = "lsb.hosts"},
                            field);
    }
    if (!row || beats_configuration(builder, saved->record)) {
        found->has_user_limit = TRUE;
        add_user_limit(batch, saved->host, &entry, field);
    }
}

void sc_build_batch_hosts(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    if (state->from_hosts_option)
        return;
    Batch batch = {.builder = builder,
                   .hosts = SC_NEW_ARRAY(builder->scratch, Found, state->host_count),
                   .user_limits = sc_text_table(builder->arena)};
    ScList list = sc_builder_records(builder, SC_REC_BATCH_HOST);
    ScList rows = {0};
    SC_EACH (const ScRecord, record, list)
        sc_list_add(builder->scratch, &rows, read_row(builder, record));
    apply_rows(&batch, rows);

    SC_EACH (const ScHostRow, saved, builder->state_rows)
        apply_saved_state(&batch, saved);
    for (guint host = 0; host < state->host_count; host++) {
        const Row *row = batch.hosts[host].row;
        if (row && !batch.hosts[host].has_user_limit)
            add_user_limit(&batch, host, &row->entry, row->user_slots);
    }
}
