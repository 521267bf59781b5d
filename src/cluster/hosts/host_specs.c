/* Fills in each host's type, model, resources and size from lsf.cluster and lshosts. Where several
 * rows give a value, the first one wins. */
#include "cluster/build/steps.h"

#include "base/error.h"
#include "cluster/host_list.h"

#include <math.h>
#include <string.h>

static void take_word(const ScField *field, const char **word)
{
    if (!*word && sc_field_is_set(field) && strcmp(field->value, "!") != 0)
        *word = field->value;
}

static void take_count(const ScEntry *entry, const ScField *field, gint64 *count)
{
    gint64 value = 0;
    if (!field || *count || !sc_entry_count(entry, field, &value))
        return;
    if (value <= SC_MAX_HOST_THREADS || sc_entry_bad_value(entry, field, "a number up to 65536"))
        *count = value;
}

static void take_size(const ScEntry *entry, const ScField *field, ScInterval *size)
{
    if (sc_field_is_set(field) && !isfinite(size->max) && !sc_listed_size(field->value, size))
        sc_entry_bad_value(entry, field, "a size such as 128G");
}

/* Joins the lists of all rows: lsf.cluster has the values and the "!" marks, and lshosts adds the
 * resources that LSF found at run time. */
static void take_resources(const ScEntry *entry, const ScField *field, ScHostSpec *spec)
{
    const char *text = sc_field_is_set(field) ? field->value : "";
    if (field && (!spec->resources || !*spec->resources))
        spec->resources = text;
    else if (field && *text && strcmp(text, spec->resources) != 0)
        spec->resources = sc_printf(entry->builder->arena, "%s %s", spec->resources, text);
}

static void describe(const ScEntry *entry, ScHostSpec *spec)
{
    enum {
        NAME,
        TYPE,
        MODEL,
        CPUF,
        NCPUS,
        SIZES,
        SERVER = SIZES + SC_CAPACITIES,
        RESOURCES,
        NPROCS,
        NCORES,
        NTHREADS,
        NNUMA,
        KEYS
    };
    const char *keys[KEYS] = {
        "HOST_NAME", "TYPE",   "MODEL",  "CPUF",     "NCPUS", [SERVER] = "SERVER",
        "RESOURCES", "NPROCS", "NCORES", "NTHREADS", "NNUMA"};
    for (int i = 0; i < SC_CAPACITIES; i++)
        keys[SIZES + i] = sc_capacities[i].key;
    const ScField *fields[KEYS];
    sc_entry_fields(entry, keys, KEYS, fields);
    take_word(fields[TYPE], &spec->type);
    take_word(fields[MODEL], &spec->model);
    take_resources(entry, fields[RESOURCES], spec);
    if (entry->kind != SC_REC_HOST_SIZE)
        return;
    if (spec->cpuf == 0)
        sc_entry_number(entry, fields[CPUF], &spec->cpuf);
    take_count(entry, fields[NCPUS], &spec->ncpus);
    take_count(entry, fields[NPROCS], &spec->sockets);
    take_count(entry, fields[NCORES], &spec->cores);
    take_count(entry, fields[NTHREADS], &spec->threads);
    take_count(entry, fields[NNUMA], &spec->numa);
    for (int i = 0; i < SC_CAPACITIES; i++)
        take_size(entry, fields[SIZES + i], &spec->capacity[i]);
    if (spec->sockets * spec->cores * spec->threads > SC_MAX_HOST_THREADS)
        spec->sockets = spec->cores = spec->threads = 0;
}

static void describe_by_name(const char *name, void *data)
{
    const ScEntry *entry = data;
    guint host = sc_builder_host(entry->builder, name);
    if (host != SC_UNLISTED)
        describe(entry, &entry->builder->specs[host]);
}

void sc_build_host_specs(ScBuilder *builder)
{
    guint count = builder->state->host_count;
    builder->specs = SC_NEW_ARRAY(builder->scratch, ScHostSpec, count);
    guint host = 0;
    SC_EACH (const ScOptionHosts, batch, builder->cluster->option_hosts) {
        for (gint64 i = 0; i < batch->count && host < count; i++)
            memcpy(&builder->specs[host++], &batch->spec, sizeof(ScHostSpec));
    }
    if (builder->state->from_hosts_option)
        return;
    for (; host < count; host++)
        sc_host_spec_init(&builder->specs[host]);
    ScList list = sc_builder_records(builder, SC_REC_CLUSTER_HOST);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_CLUSTER_HOST, record, NULL};
        const ScField *name = sc_entry_set_field(&entry, "HOSTNAME");
        if (name && sc_entry_may_expand(&entry, name->value) &&
            sc_host_pattern_expand(name->value, describe_by_name, &entry) == SC_PATTERN_MALFORMED)
            sc_entry_bad_value(&entry, name, "a name or a pattern such as n[01-16]");
    }
    SC_EACH (const ScHostRow, row, builder->size_rows)
        describe(&(ScEntry){builder, SC_REC_HOST_SIZE, row->record, NULL},
                 &builder->specs[row->host]);
}

static void widen(ScInterval *range, ScInterval other)
{
    *range = (ScInterval){MIN(range->min, other.min), MAX(range->max, other.max)};
}

static void put_factor(ScBuilder *builder, const char *model, double factor)
{
    if (!model || factor <= 0)
        return;
    ScInterval *known = g_hash_table_lookup(builder->state->model_factors, model);
    if (known)
        widen(known, (ScInterval){factor, factor});
    else
        g_hash_table_insert(builder->state->model_factors, (char *)model,
                            SC_MAKE(builder->arena, ScInterval, factor, factor));
}

static void put_model_factors(ScBuilder *builder)
{
    ScList records = sc_builder_records(builder, SC_REC_HOST_MODEL);
    SC_EACH (const ScRecord, record, records) {
        ScEntry entry = {builder, SC_REC_HOST_MODEL, record, NULL};
        double factor = 0;
        if (sc_entry_number(&entry, sc_entry_field(&entry, "CPUFACTOR"), &factor))
            put_factor(builder, sc_entry_text(&entry, "MODELNAME"), factor);
    }
}

static void add_factor(ScBuilder *builder, const char *model, double factor)
{
    put_factor(builder, model, factor);
    widen(&builder->state->cpu_factors, sc_state_cpu_factor(builder->state, model, factor));
}

/* Skips the clients that are already in `seen`, and adds the others to it. */
static void add_client_factors(ScBuilder *builder, ScRecordKind kind, const char *name_key,
                               GHashTable *seen)
{
    ScList records = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, records) {
        ScEntry entry = {builder, kind, record, NULL};
        const char *name = sc_entry_is_client(&entry) ? sc_entry_text(&entry, name_key) : NULL;
        double factor = 0;
        if (!name || !g_hash_table_add(seen, (char *)name))
            continue;
        sc_entry_number(&entry, sc_entry_field(&entry, "CPUF"), &factor);
        add_factor(builder, sc_entry_text(&entry, "MODEL"), factor);
    }
}

/* LSF scales run limits by these. Clients count too, because a job may be submitted from one. */
void sc_build_cpu_factors(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    state->model_factors = sc_text_table(builder->arena);
    put_model_factors(builder);
    state->cpu_factors =
        state->hosts_listed ? (ScInterval){INFINITY, 0} : (ScInterval){0, INFINITY};
    for (guint host = 0; host < state->host_count; host++) {
        const ScHostSpec *spec = &builder->specs[host];
        if (!host || spec->cpuf != spec[-1].cpuf || g_strcmp0(spec->model, spec[-1].model) != 0)
            add_factor(builder, spec->model, spec->cpuf);
    }
    GHashTable *clients = sc_text_table(builder->scratch);
    add_client_factors(builder, SC_REC_HOST_SIZE, "HOST_NAME", clients);
    add_client_factors(builder, SC_REC_CLUSTER_HOST, "HOSTNAME", clients);
}
