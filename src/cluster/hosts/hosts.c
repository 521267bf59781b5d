/* Finds out which hosts the cluster has, and which row of lshosts or bhosts describes which host.
 */
#include "cluster/build/steps.h"

#include "base/error.h"
#include "cluster/build/newest.h"
#include "cluster/host_list.h"
#include "cluster/hosts/gpu_rows.h"

typedef struct {
    ScBuilder *builder;
    GArray *hosts;
    GHashTable *clients;   /* names of hosts that run no jobs */
    GHashTable *not_hosts; /* names of groups, types and models */
    GHashTable *unmatched; /* from a truncated name to the hosts it may still stand for */
    GHashTable *aliases;   /* from each upper-case name of a host to the ScList of all of them */
    ScList *names;         /* the list that is being filled */
} HostList;

static void add_alias(const char *name, void *data)
{
    HostList *list = data;
    ScArena *arena = list->builder->arena;
    char *key = sc_arena_own(arena, g_ascii_strup(name, -1), g_free);
    if (g_hash_table_contains(list->aliases, key))
        return;
    sc_list_add(list->builder->scratch, list->names, key);
    g_hash_table_insert(list->aliases, key, list->names);
}

/* A host with several addresses has several lines, all with the same official name. */
static void collect_aliases(HostList *list)
{
    ScBuilder *builder = list->builder;
    ScList records = sc_builder_records(builder, SC_REC_HOST_ALIASES);
    SC_EACH (const ScRecord, record, records) {
        ScEntry entry = {builder, SC_REC_HOST_ALIASES, record, NULL};
        const char *official = sc_entry_required(&entry, "HOST_NAME");
        if (!official)
            continue;
        g_autofree char *key = g_ascii_strup(official, -1);
        ScList *known = g_hash_table_lookup(list->aliases, key);
        list->names = known ? known : SC_NEW(builder->scratch, ScList);
        add_alias(official, list);
        const ScField *field = sc_entry_field(&entry, "ALIASES");
        ScList words = sc_field_words(builder, field);
        SC_EACH (const char, word, words) {
            if (sc_entry_may_expand(&entry, word) &&
                sc_host_pattern_expand(word, add_alias, list) != SC_PATTERN_OK)
                sc_entry_bad_value(&entry, field, "names, or patterns such as n[01-16]");
        }
    }
}

/* Lets the newest host be found by each of its other names. */
static void index_aliases(HostList *list, const char *key)
{
    GHashTable *index = list->builder->state->host_index;
    const ScList *names = g_hash_table_lookup(list->aliases, key);
    for (guint i = 0; names && i < names->length; i++) {
        if (!g_hash_table_contains(index, names->items[i]))
            g_hash_table_insert(index, names->items[i], GUINT_TO_POINTER(list->hosts->len));
    }
}

static guint add_host(HostList *list, const char *name, gboolean cut)
{
    ScClusterState *state = list->builder->state;
    ScArena *arena = list->builder->arena;
    if (list->hosts->len >= SC_MAX_HOSTS) {
        sc_fail(&list->builder->error, SC_FAILURE_LIMIT,
                "the cluster is past slotcalc's limit of a million hosts");
        return SC_UNLISTED;
    }
    char *key = sc_strdup(arena, name);
    for (char *at = key; *at; at++)
        *at = g_ascii_toupper(*at);
    ScHost host = {sc_strdup(arena, name), key, cut, NULL};
    g_array_append_val(list->hosts, host);
    state->hosts = (ScHost *)(void *)list->hosts->data;
    state->host_count = list->hosts->len;
    /* A truncated name must not hide a host that has the same name in full. */
    guint known = cut ? GPOINTER_TO_UINT(g_hash_table_lookup(state->host_index, key)) : 0;
    if (!known || state->hosts[known - 1].name_truncated)
        g_hash_table_insert(state->host_index, key, GUINT_TO_POINTER(list->hosts->len));
    if (strchr(key, '.'))
        g_hash_table_insert(state->short_host_index, sc_strndup(arena, key, strcspn(key, ".")),
                            GUINT_TO_POINTER(list->hosts->len));
    if (!cut && g_hash_table_size(list->aliases))
        index_aliases(list, key);
    state->has_truncated_names |= cut;
    return list->hosts->len - 1;
}

static void add_if_new(const char *name, void *data)
{
    HostList *list = data;
    if (sc_builder_host(list->builder, name) == SC_UNLISTED &&
        !g_hash_table_contains(list->clients, name) &&
        !g_hash_table_contains(list->not_hosts, name))
        add_host(list, name, FALSE);
}

static void add_hosts_of(HostList *list, ScRecordKind kind, const char *key)
{
    ScList records = sc_builder_records(list->builder, kind);
    SC_EACH (const ScRecord, record, records) {
        ScEntry entry = {list->builder, kind, record, NULL};
        const char *name = sc_entry_required(&entry, key);
        /* Most rows of output are about a host that an earlier file or output has added. */
        if (!name || (record->output && sc_builder_host(list->builder, name) != SC_UNLISTED))
            continue;
        if (sc_entry_is_client(&entry))
            g_hash_table_add(list->clients, (char *)name);
        else if (!record->name_truncated && !strchr(name, '*') &&
                 g_ascii_strcasecmp(name, "default") != 0 && sc_entry_may_expand(&entry, name) &&
                 sc_host_pattern_expand(name, add_if_new, list) == SC_PATTERN_TOO_LARGE)
            sc_fail(&list->builder->error, SC_FAILURE_LIMIT,
                    "%s: the pattern is past slotcalc's limit of a million names",
                    sc_file_line_text(list->builder->arena, record->file, record->line));
    }
}

/* The host of a row whose name is truncated. Output lists hosts in a fixed order, so the n-th row
 * with that name is taken for the n-th host whose name begins with it. */
static guint host_of_cut_row(HostList *list, const char *name)
{
    GArray *matches = g_hash_table_lookup(list->unmatched, name);
    if (!matches) {
        matches = g_array_new(FALSE, FALSE, sizeof(guint));
        for (guint host = list->hosts->len; host-- > 0;) {
            if (g_ascii_strncasecmp(list->builder->state->hosts[host].name, name, strlen(name)) ==
                0)
                g_array_append_val(matches, host);
        }
        g_hash_table_insert(list->unmatched, (char *)name, matches);
        if (matches->len > 1)
            list->builder->state->host_list_assumption =
                "the hosts whose names are truncated in the output are listed in their usual order";
    }
    if (!matches->len)
        return add_host(list, name, TRUE);
    guint host = g_array_index(matches, guint, matches->len - 1);
    g_array_set_size(matches, matches->len - 1);
    return host;
}

static void match_rows(HostList *list, ScRecordKind kind)
{
    ScList records = sc_builder_records(list->builder, kind);
    const ScRecord *previous = NULL;
    SC_EACH (const ScRecord, record, records) {
        ScEntry entry = {list->builder, kind, record, NULL};
        const char *name = sc_entry_text(&entry, "HOST_NAME");
        if (!previous || previous->file != record->file || record->line - previous->line > 1)
            g_hash_table_remove_all(list->unmatched);
        previous = record;
        if (!name || (kind == SC_REC_HOST_SIZE && sc_entry_is_client(&entry)) ||
            g_hash_table_contains(list->not_hosts, name))
            continue;
        ScHostRow row = {record, record->name_truncated ? host_of_cut_row(list, name)
                                                        : sc_builder_host(list->builder, name)};
        if (row.host != SC_UNLISTED)
            sc_list_add(list->builder->scratch,
                        kind == SC_REC_HOST_SIZE ? &list->builder->size_rows
                                                 : &list->builder->state_rows,
                        SC_COPY(list->builder->scratch, ScHostRow, &row));
        gint64 *output_time = &list->builder->state->host_output_time;
        *output_time = MAX(*output_time, record->output_time);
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

/* Without lsf.cluster or a full listing, lsb.hosts tells which hosts there are, provided that every
 * row of its Host section names hosts. */
static void add_batch_hosts(HostList *list)
{
    ScBuilder *builder = list->builder;
    ScList rows = sc_builder_records(builder, SC_REC_BATCH_HOST);
    add_hosts_of(list, SC_REC_BATCH_HOST, "HOST_NAME");
    guint named = 0;
    gboolean all_named = TRUE;
    SC_EACH (const ScRecord, row, rows) {
        const ScField *name = sc_record_field(row, "HOST_NAME", builder->minute);
        named += name != NULL;
        all_named &= !name || (!strchr(name->value, '*') &&
                               g_ascii_strcasecmp(name->value, "default") != 0 &&
                               !g_hash_table_contains(list->not_hosts, name->value));
    }
    all_named &= named > 0;
    builder->state->hosts_listed = all_named;
    if (all_named && builder->records->coverage[SC_REC_HOST_TYPE] < SC_COVERS_ALL)
        builder->state->host_list_assumption =
            "the names in lsb.hosts are hosts, not host types or models";
}

/* Notes a record of GPUs whose name no host has, and says whether it is of a further host. If all
 * hosts were known, the name may be an alias or a group, and then stands for some of them. */
static gboolean is_further_gpu_host(HostList *list, const ScRecord *record)
{
    ScBuilder *builder = list->builder;
    const char *name = sc_record_name(record, SC_REC_HOST_GPU);
    gboolean is_group = g_hash_table_contains(list->not_hosts, name);
    if (!*name || g_hash_table_contains(list->clients, name))
        return FALSE;
    if (is_group || builder->state->hosts_listed)
        sc_builder_gpu_flags(builder, record->output, SC_GPUS_STRANGERS);
    SC_EACH (const ScOutput, output, builder->records->outputs) {
        if ((output->listed_kinds & SC_HOST_KINDS) &&
            sc_output_replaces(builder->records, output, record->output))
            return FALSE;
    }
    return !is_group;
}

static guint add_cut_gpu_host(const ScRecord *record, void *list)
{
    return is_further_gpu_host(list, record)
               ? add_host(list, sc_record_name(record, SC_REC_HOST_GPU), TRUE)
               : SC_UNLISTED;
}

static void add_gpu_hosts(HostList *list)
{
    SC_EACH (const ScRecord, record, list->builder->records->by_kind[SC_REC_HOST_GPU]) {
        const char *name = sc_record_name(record, SC_REC_HOST_GPU);
        if (!record->name_truncated && sc_state_host(list->builder->state, name) == SC_UNLISTED &&
            is_further_gpu_host(list, record))
            add_host(list, name, FALSE);
    }
}

/* lshosts shows "Dyn" for a host that has joined by itself. */
static gboolean has_dynamic_hosts(ScBuilder *builder)
{
    SC_EACH (const ScHostRow, row, builder->size_rows) {
        const ScField *server = sc_record_field(row->record, "SERVER", builder->minute);
        if (server && g_ascii_strcasecmp(server->value, "Dyn") == 0)
            return TRUE;
    }
    return sc_settings_get(&builder->state->settings, "LSF_DYNAMIC_HOST_WAIT_TIME") != NULL;
}

static void add_real_hosts(HostList *list)
{
    ScBuilder *builder = list->builder;
    ScClusterState *state = builder->state;
    const ScCoverage *coverage = builder->records->coverage;
    /* bhosts shows a condensed group as one row, and lsb.hosts has rows for types and models. */
    collect_names(builder, SC_REC_HOST_GROUP, "GROUP_NAME", list->not_hosts);
    collect_names(builder, SC_REC_COMPUTE_UNIT, "NAME", list->not_hosts);
    collect_names(builder, SC_REC_HOST_TYPE, "TYPENAME", list->not_hosts);
    collect_names(builder, SC_REC_HOST_MODEL, "MODELNAME", list->not_hosts);
    collect_aliases(list);
    add_hosts_of(list, SC_REC_CLUSTER_HOST, "HOSTNAME");
    add_hosts_of(list, SC_REC_HOST_SIZE, "HOST_NAME");
    add_hosts_of(list, SC_REC_HOST_STATE, "HOST_NAME");
    gboolean output_lists =
        MAX(coverage[SC_REC_HOST_SIZE], coverage[SC_REC_HOST_STATE]) >= SC_COVERS_PROBABLY_ALL;
    state->hosts_listed = output_lists || coverage[SC_REC_CLUSTER_HOST] == SC_COVERS_ALL;
    if (!state->hosts_listed)
        add_batch_hosts(list);

    if (!state->hosts_listed && !builder->records->by_kind[SC_REC_BATCH_HOST].length &&
        MAX(coverage[SC_REC_HOST_SIZE], coverage[SC_REC_HOST_STATE]) == SC_COVERS_PERHAPS_ALL) {
        state->hosts_listed = TRUE;
        state->host_list_assumption = "the cluster has no hosts but the one in the saved output";
    }
    add_gpu_hosts(list);
    match_rows(list, SC_REC_HOST_SIZE);
    match_rows(list, SC_REC_HOST_STATE);
    sc_match_gpu_rows(builder, add_cut_gpu_host, list);
    state->dynamic_hosts = has_dynamic_hosts(builder);
    if (state->dynamic_hosts)
        state->host_list_assumption =
            "no dynamic host that would help joins the cluster (LSF_DYNAMIC_HOST_WAIT_TIME)";
}

static void add_option_hosts(HostList *list)
{
    SC_EACH (const ScOptionHosts, batch, list->builder->cluster->option_hosts) {
        for (gint64 i = 0; i < batch->count; i++) {
            char name[32];
            g_snprintf(name, sizeof name, "host%u", list->hosts->len + 1);
            if (add_host(list, name, TRUE) == SC_UNLISTED)
                return;
        }
    }
    list->builder->state->from_hosts_option = list->builder->state->hosts_listed = TRUE;
}

void sc_build_hosts(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    state->host_index = sc_text_table(builder->arena);
    state->short_host_index = sc_text_table(builder->arena);
    g_autoptr(GHashTable) unmatched =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    HostList list = {builder,
                     g_array_new(FALSE, FALSE, sizeof(ScHost)),
                     sc_text_table(builder->scratch),
                     sc_text_table(builder->scratch),
                     unmatched,
                     .aliases = sc_text_table(builder->scratch)};
    if (builder->cluster->option_hosts.length)
        add_option_hosts(&list);
    else
        add_real_hosts(&list);
    state->hosts_listed &= state->host_count > 0;
    state->hosts = sc_arena_own(builder->arena, g_array_free(list.hosts, FALSE), g_free);
}
