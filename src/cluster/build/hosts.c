/* Which hosts there are, and what lsf.cluster and lshosts say of them. */
#include "cluster/build/builder.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/host_list.h"

#include <math.h>
#include <string.h>

typedef struct {
    ScBuilder *builder;
    GArray *hosts;
    GHashTable *clients, *not_hosts;
    GHashTable *cut_seen;   /* a cut name to the number of rows that had it */
    guint next;             /* the host that the next row is likely to name */
    const ScRecord *server; /* a row that is known not to be a client's */
} Roll;

static guint add_host(Roll *roll, const char *name, gboolean cut)
{
    ScClusterState *state = roll->builder->state;
    ScArena *arena = roll->builder->arena;
    if (roll->hosts->len >= SC_MAX_HOSTS) {
        sc_fail(&roll->builder->error, SC_FAILURE_LIMIT,
                "the cluster is past slotcalc's limit of a million hosts");
        return SC_UNLISTED;
    }
    gsize length = strlen(name);
    char *key = sc_strndup(arena, name, length);
    for (char *c = key; *c; c++)
        *c = sc_upper(*c);
    ScHost host = {sc_strndup(arena, name, length), key, (guint)length, cut, NULL};
    g_array_append_val(roll->hosts, host);
    state->hosts = (ScHost *)(void *)roll->hosts->data;
    state->host_count = roll->hosts->len;
    g_hash_table_insert(state->host_index, key, GUINT_TO_POINTER(roll->hosts->len));
    if (strchr(key, '.'))
        g_hash_table_insert(state->short_host_index, sc_strndup(arena, key, strcspn(key, ".")),
                            GUINT_TO_POINTER(roll->hosts->len));
    state->has_cut_names |= cut;
    return roll->hosts->len - 1;
}

static gboolean holds(GHashTable *names, const char *name)
{
    return g_hash_table_size(names) && g_hash_table_contains(names, name);
}

static void enrol(const char *name, void *data)
{
    Roll *roll = data;
    if (sc_state_next_host(roll->builder->state, name, &roll->next) == SC_UNLISTED &&
        !holds(roll->clients, name) && !holds(roll->not_hosts, name))
        add_host(roll, name, FALSE);
}

static gboolean is_client(Roll *roll, const ScEntry *entry)
{
    const ScRecord *model = entry->record->model;
    if (model && model == roll->server)
        return FALSE;
    const char *server = sc_entry_text(entry, "SERVER");
    gboolean client = server && (strcmp(server, "0") == 0 || g_ascii_strcasecmp(server, "no") == 0);
    roll->server = client ? NULL : model;
    return client;
}

static void enrol_named(Roll *roll, ScRecordKind kind, const char *key)
{
    ScList list = sc_builder_records(roll->builder, kind);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {roll->builder, kind, record, NULL};
        const char *name = sc_entry_name(&entry, key);
        if (name && is_client(roll, &entry))
            g_hash_table_add(roll->clients, (char *)name);
        else if (name && !record->name_cut && !strchr(name, '*') &&
                 (sc_upper(*name) != 'D' || g_ascii_strcasecmp(name, "default") != 0) &&
                 sc_entry_may_expand(&entry, name) &&
                 sc_host_pattern_expand(name, enrol, roll) == SC_PATTERN_TOO_LARGE)
            sc_fail(&roll->builder->error, SC_FAILURE_LIMIT,
                    "%s: the pattern is past slotcalc's limit of a million names",
                    sc_file_line_text(roll->builder->arena, record->file, record->line));
    }
}

/* Output lists hosts in a steady order, so the n-th row with a cut name is the n-th host it begins.
 */
static guint host_of_cut_row(Roll *roll, const char *name)
{
    GArray *matches = g_hash_table_lookup(roll->cut_seen, name);
    if (!matches) {
        matches = g_array_new(FALSE, FALSE, sizeof(guint));
        for (guint i = roll->hosts->len; i > 0; i--) {
            guint host = i - 1;
            if (g_ascii_strncasecmp(g_array_index(roll->hosts, ScHost, host).name, name,
                                    strlen(name)) == 0)
                g_array_append_val(matches, host);
        }
        g_hash_table_insert(roll->cut_seen, (char *)name, matches);
        if (matches->len > 1)
            roll->builder->state->host_doubt =
                "hosts whose names were cut alike in the output are in their usual order";
    }
    if (!matches->len)
        return add_host(roll, name, TRUE);
    guint host = g_array_index(matches, guint, matches->len - 1);
    g_array_set_size(matches, matches->len - 1);
    return host;
}

static void match_rows(Roll *roll, ScRecordKind kind)
{
    ScList list = sc_builder_records(roll->builder, kind);
    const ScRecord *previous = NULL;
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {roll->builder, kind, record, NULL};
        const char *name = sc_entry_text(&entry, "HOST_NAME");
        if (!previous || previous->file != record->file || record->line - previous->line > 1)
            g_hash_table_remove_all(roll->cut_seen);
        previous = record;
        if (!name || is_client(roll, &entry) || holds(roll->not_hosts, name))
            continue;
        ScHostRow row = {record, record->name_cut
                                     ? host_of_cut_row(roll, name)
                                     : sc_state_next_host(roll->builder->state, name, &roll->next)};
        if (row.host != SC_UNLISTED)
            sc_list_add(roll->builder->scratch,
                        kind == SC_REC_HOST_SIZE ? &roll->builder->size_rows
                                                 : &roll->builder->state_rows,
                        SC_COPY(roll->builder->scratch, ScHostRow, &row));
        gint64 *stamp = &roll->builder->state->host_stamp;
        *stamp = MAX(*stamp, record->stamp);
    }
}

static void take_word(const ScEntry *entry, const char *key, const char **word)
{
    const char *text = sc_entry_text(entry, key);
    if (!*word && text && strcmp(text, "!") != 0)
        *word = text;
}

static void take_count(const ScEntry *entry, const char *key, gint64 *count)
{
    const ScField *field = sc_entry_set_field(entry, key);
    gint64 value = 0;
    if (!*count && sc_entry_count(entry, field, &value))
        *count =
            value <= SC_MAX_HOST_THREADS || sc_entry_refuse(entry, field, "a number up to 65536")
                ? value
                : 0;
}

static void take_size(const ScEntry *entry, const char *key, ScInterval *size)
{
    const ScField *field = sc_entry_set_field(entry, key);
    ScAmount amount = {0};
    if (!field || isfinite(size->max) ||
        (!sc_amount_parse(field->value, &amount) &&
         !sc_entry_refuse(entry, field, "a size such as 128G")))
        return;
    /* "30.7G" stands for anything that rounds or is cut to it. */
    double slack =
        strchr(field->value, '.') ? sc_amount_mb((ScAmount){0.1, amount.unit}, SC_MB) : 0;
    double mb = sc_amount_mb(amount, SC_MB);
    *size = (ScInterval){MAX(mb - slack / 2, 0), mb + slack};
}

/* lsf.cluster has the values and the "!" marks; lshosts adds what was found at run time. */
static void take_resources(const ScEntry *entry, ScHostSpec *spec)
{
    const ScField *field = sc_entry_field(entry, "RESOURCES");
    const char *text = sc_field_is_set(field) ? field->value : "";
    if (field && (!spec->resources || !*spec->resources))
        spec->resources = text;
    else if (field && *text && strcmp(text, spec->resources) != 0)
        spec->resources = sc_printf(entry->builder->arena, "%s %s", spec->resources, text);
}

static void describe(const ScEntry *entry, ScHostSpec *spec)
{
    take_word(entry, "TYPE", &spec->type);
    take_word(entry, "MODEL", &spec->model);
    take_resources(entry, spec);
    if (entry->kind != SC_REC_HOST_SIZE)
        return;
    if (spec->cpuf == 0)
        sc_entry_number(entry, sc_entry_field(entry, "CPUF"), &spec->cpuf);
    take_count(entry, "NCPUS", &spec->ncpus);
    take_count(entry, "NPROCS", &spec->sockets);
    take_count(entry, "NCORES", &spec->cores);
    take_count(entry, "NTHREADS", &spec->threads);
    take_count(entry, "NNUMA", &spec->numa);
    take_size(entry, "MAXMEM", &spec->maxmem);
    take_size(entry, "MAXSWP", &spec->maxswp);
    take_size(entry, "MAXTMP", &spec->maxtmp);
    if (spec->sockets * spec->cores * spec->threads > SC_MAX_HOST_THREADS)
        spec->sockets = spec->cores = spec->threads = 0;
}

enum { HOSTS_FOR_A_STEP = 8, MOST_STEPS = 61 };

/* What a row made of a shape. A row that is like it makes the same of the same shape. */
typedef struct {
    const ScRecord *model;
    ScHostSpec before, after;
} Step;

typedef struct {
    ScEntry entry;
    guint next;
    guint step_count;
    Step *steps;
} Snapshot;

static void describe_host(Snapshot *snapshot, guint host)
{
    ScHostSpec *spec = &snapshot->entry.builder->specs[host];
    const ScRecord *record = snapshot->entry.record;
    const ScRecord *model = record->model ? record->model : record;
    Step *step = &snapshot->steps[GPOINTER_TO_SIZE(model) % snapshot->step_count];
    if (step->model != model || !sc_host_spec_equal(spec, &step->before)) {
        const ScList *read_errors = &snapshot->entry.builder->state->read_errors;
        guint known = read_errors->length;
        memcpy(&step->before, spec, sizeof *spec);
        describe(&snapshot->entry, spec);
        /* Each row is blamed for its own fault. */
        step->model = read_errors->length == known ? model : NULL;
        memcpy(&step->after, spec, sizeof *spec);
    }
    memcpy(spec, &step->after, sizeof *spec);
}

static void describe_configured(const char *name, void *data)
{
    Snapshot *snapshot = data;
    guint host = sc_state_next_host(snapshot->entry.builder->state, name, &snapshot->next);
    if (host != SC_UNLISTED)
        describe_host(snapshot, host);
}

static void describe_hosts(ScBuilder *builder)
{
    guint step_count = MIN(builder->state->host_count / HOSTS_FOR_A_STEP | 1, MOST_STEPS);
    Step *steps = SC_NEW_ARRAY(builder->scratch, Step, step_count);
    Snapshot snapshot = {{builder, SC_REC_CLUSTER_HOST, NULL, NULL}, 0, step_count, steps};
    ScList list = sc_builder_records(builder, SC_REC_CLUSTER_HOST);
    SC_EACH (const ScRecord, record, list) {
        snapshot.entry.record = record;
        const ScField *name = sc_entry_set_field(&snapshot.entry, "HOSTNAME");
        if (name && sc_entry_may_expand(&snapshot.entry, name->value) &&
            sc_host_pattern_expand(name->value, describe_configured, &snapshot) ==
                SC_PATTERN_MALFORMED)
            sc_entry_refuse(&snapshot.entry, name, "a name or a pattern such as n[01-16]");
    }
    snapshot.entry.kind = SC_REC_HOST_SIZE;
    SC_EACH (const ScHostRow, row, builder->size_rows) {
        snapshot.entry.record = row->record;
        describe_host(&snapshot, row->host);
    }
}

static void collect_names(ScBuilder *builder, ScRecordKind kind, const char *key, GHashTable *names)
{
    SC_EACH (const ScRecord, record, builder->records->by_kind[kind]) {
        const ScField *field = sc_record_field(record, key, builder->minute);
        if (field)
            g_hash_table_add(names, (char *)field->value);
    }
}

/* Without lsf.cluster or a listing, a Host section that names each host is the list. */
static void enrol_from_batch_hosts(Roll *roll)
{
    ScBuilder *builder = roll->builder;
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    collect_names(builder, SC_REC_BATCH_HOST, "HOST_NAME", rows);
    enrol_named(roll, SC_REC_BATCH_HOST, "HOST_NAME");
    gboolean all_named = g_hash_table_size(rows) > 0;
    GHashTableIter iter;
    void *name = NULL;
    for (g_hash_table_iter_init(&iter, rows); g_hash_table_iter_next(&iter, &name, NULL);)
        all_named &= !strchr(name, '*') && g_ascii_strcasecmp(name, "default") != 0 &&
                     !holds(roll->not_hosts, name);
    builder->state->hosts_listed = all_named;
    if (all_named && builder->records->coverage[SC_REC_HOST_TYPE] < SC_COVERS_ALL)
        builder->state->host_doubt = "the names in lsb.hosts are hosts, not host types or models";
}

static void enrol_real_hosts(Roll *roll)
{
    ScBuilder *builder = roll->builder;
    ScClusterState *state = builder->state;
    const ScCoverage *coverage = builder->records->coverage;
    /* bhosts shows a condensed group as one row, and lsb.hosts has rows for types and models. */
    collect_names(builder, SC_REC_HOST_GROUP, "GROUP_NAME", roll->not_hosts);
    collect_names(builder, SC_REC_COMPUTE_UNIT, "NAME", roll->not_hosts);
    collect_names(builder, SC_REC_HOST_TYPE, "TYPENAME", roll->not_hosts);
    collect_names(builder, SC_REC_HOST_MODEL, "MODELNAME", roll->not_hosts);
    enrol_named(roll, SC_REC_CLUSTER_HOST, "HOSTNAME");
    enrol_named(roll, SC_REC_HOST_SIZE, "HOST_NAME");
    enrol_named(roll, SC_REC_HOST_STATE, "HOST_NAME");
    gboolean output_lists =
        MAX(coverage[SC_REC_HOST_SIZE], coverage[SC_REC_HOST_STATE]) >= SC_COVERS_PROBABLY;
    state->hosts_listed = output_lists || coverage[SC_REC_CLUSTER_HOST] == SC_COVERS_ALL;
    if (!state->hosts_listed)
        enrol_from_batch_hosts(roll);
    else if (!output_lists && sc_settings_get(&state->settings, "LSF_DYNAMIC_HOST_WAIT_TIME"))
        state->host_doubt = "no dynamic host has joined those in lsf.cluster";
    if (!state->hosts_listed && !builder->records->by_kind[SC_REC_BATCH_HOST].length &&
        MAX(coverage[SC_REC_HOST_SIZE], coverage[SC_REC_HOST_STATE]) == SC_COVERS_PERHAPS) {
        state->hosts_listed = TRUE;
        state->host_doubt = "the cluster has no hosts but the one in the saved output";
    }
    match_rows(roll, SC_REC_HOST_SIZE);
    match_rows(roll, SC_REC_HOST_STATE);
}

static void enrol_made_up_hosts(Roll *roll)
{
    SC_EACH (const ScMadeUpHosts, batch, roll->builder->cluster->made_up_hosts) {
        for (gint64 i = 0; i < batch->count; i++) {
            char name[32];
            g_snprintf(name, sizeof name, "host%u", roll->hosts->len + 1);
            if (add_host(roll, name, TRUE) == SC_UNLISTED)
                return;
        }
    }
    roll->builder->state->made_up = roll->builder->state->hosts_listed = TRUE;
}

void sc_build_hosts(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    state->host_index = sc_builder_table(builder);
    state->short_host_index = sc_builder_table(builder);
    g_autoptr(GHashTable) clients = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) not_hosts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cut_seen =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    Roll roll = {
        builder, g_array_new(FALSE, FALSE, sizeof(ScHost)), clients, not_hosts, cut_seen, 0, NULL};
    if (builder->cluster->made_up_hosts.length)
        enrol_made_up_hosts(&roll);
    else
        enrol_real_hosts(&roll);
    state->host_count = roll.hosts->len;
    state->hosts_listed &= state->host_count > 0;
    state->hosts = sc_arena_own(builder->arena, g_array_free(roll.hosts, FALSE), g_free);
    builder->specs = SC_NEW_ARRAY(builder->scratch, ScHostSpec, state->host_count);
    guint host = 0;
    SC_EACH (const ScMadeUpHosts, batch, builder->cluster->made_up_hosts) {
        for (gint64 i = 0; i < batch->count && host < state->host_count; i++)
            memcpy(&builder->specs[host++], &batch->spec, sizeof(ScHostSpec));
    }
    for (; host < state->host_count; host++)
        sc_host_spec_init(&builder->specs[host]);
    if (!state->made_up)
        describe_hosts(builder);
}
