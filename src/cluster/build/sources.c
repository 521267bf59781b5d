/* Lists the files and outputs that a state is built from, and what it needs each of them for. */
#include "cluster/build/steps.h"

#include "cluster/build/newest.h"

typedef struct {
    ScBuilder *builder;
    GHashTable *by_origin; /* from an ScOutput, or the name of a file, to its ScDataSource */
    ScKinds configured;    /* the kinds that the configuration describes in full */
    gboolean slots_configured;
} Sources;

/* Outputs of one program that follow each other in a file count as one source. */
static gboolean continues(const ScDataSource *source, const ScOutput *output)
{
    const ScOutput *first = source ? source->output : NULL;
    return first && first->file == output->file && g_str_equal(first->program, output->program) &&
           first->time == output->time && first->cut == output->cut && !output->is_lost;
}

static ScDataSource *add_source(const Sources *sources, const char *file, const ScOutput *output)
{
    ScBuilder *builder = sources->builder;
    SC_ADD(builder->arena, &builder->state->sources, ScDataSource, file, output,
           .cut = output && output->cut, .names = sc_text_table(builder->arena));
    return sc_list_last(builder->state->sources);
}

static ScDataSource *source_of_output(const Sources *sources, const ScOutput *output)
{
    ScDataSource *source = g_hash_table_lookup(sources->by_origin, output);
    if (source)
        return source;
    source = sc_list_last(sources->builder->state->sources);
    if (!continues(source, output))
        source = add_source(sources, output->file, output);
    source->last_line = output->last_line;
    g_hash_table_insert(sources->by_origin, (void *)output, source);
    return source;
}

static ScDataSource *source_of(const Sources *sources, const ScRecord *record)
{
    if (record->output)
        return source_of_output(sources, record->output);
    ScDataSource *source = g_hash_table_lookup(sources->by_origin, record->file);
    if (!source) {
        source = add_source(sources, record->file, NULL);
        g_hash_table_insert(sources->by_origin, (char *)record->file, source);
    }
    return source;
}

/* With lsf.cluster, and a number for MXJ in each row of lsb.hosts, bhosts adds only the state. */
static gboolean slots_are_configured(const Sources *sources)
{
    const ScBuilder *builder = sources->builder;
    ScList rows = builder->records->by_kind[SC_REC_BATCH_HOST];
    SC_EACH (const ScRecord, row, rows) {
        const ScField *slots = sc_record_field(row, "MXJ", builder->minute);
        if (!slots || !g_ascii_isdigit(*slots->value))
            return FALSE;
    }
    return rows.length && (sources->configured & SC_KIND(SC_REC_CLUSTER_HOST)) &&
           !builder->state->dynamic_hosts;
}

/* The kinds, as bits, for which a record of output says more than the configuration. `known` has
 * the names that the configuration defines. */
static ScKinds needed_for(const Sources *sources, ScRecordKind kind, gboolean known)
{
    switch (kind) {
    case SC_REC_PARAMETERS:
    case SC_REC_USER:
    case SC_REC_RESOURCE:
        return SC_KIND(kind) & ~sources->configured;
    case SC_REC_HOST_STATE:
        return sources->slots_configured ? 0 : SC_KIND(kind);
    case SC_REC_SHARED_VALUE:
    case SC_REC_SHARED_USE:
        return SC_KIND(SC_REC_RESOURCE_MAP) & ~sources->configured;
    case SC_REC_HOST_DOWN:
        return 0;
    case SC_REC_LIMIT_USE:
        return known ? 0 : SC_KIND(SC_REC_LIMIT) & ~sources->configured;
    default:
        return known ? 0 : SC_KIND(kind);
    }
}

static void add_records(const Sources *sources, ScRecordKind kind)
{
    const ScRecords *records = sources->builder->records;
    ScRecordKind defining = kind == SC_REC_LIMIT_USE ? SC_REC_LIMIT : kind;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean has_output = FALSE;
    SC_EACH (const ScRecord, record, records->by_kind[kind]) {
        if ((has_output = record->output != NULL))
            break;
    }
    ScList definitions = has_output ? records->by_kind[defining] : (ScList){0};
    SC_EACH (const ScRecord, record, definitions) {
        const char *name =
            !record->output || defining != kind ? sc_record_name(record, defining) : "";
        if (*name)
            g_hash_table_add(known, (char *)name);
    }
    const ScRecord *previous = NULL;
    ScDataSource *source = NULL;
    SC_EACH (const ScRecord, record, records->by_kind[kind]) {
        if (!previous || previous->output != record->output || previous->file != record->file)
            source = source_of(sources, record);
        previous = record;
        const char *name = sc_record_name(record, kind);
        ScKinds needed = SC_KIND(kind);
        if (record->output && record->rank != SC_RANK_LIVE)
            needed = needed_for(sources, kind,
                                g_hash_table_size(known) && g_hash_table_contains(known, name));
        else if (kind == SC_REC_LIMIT_USE)
            needed = SC_KIND(SC_REC_LIMIT);
        source->kinds |= SC_KIND(kind);
        source->needed_kinds |= needed;
        if (record->output && (needed & SC_SUBJECT_KINDS))
            g_hash_table_add(source->names, (char *)name);
    }
}

/* What the missing part of a file might have told, that nothing else tells. */
static ScKinds lost_kinds(const Sources *sources, const ScOutput *lost)
{
    const ScRecords *records = sources->builder->records;
    const ScKinds hosts = SC_KIND(SC_REC_HOST_SIZE) | SC_KIND(SC_REC_HOST_STATE);
    ScKinds kinds = SC_SUBJECT_KINDS | SC_USER_KINDS | SC_KIND(SC_REC_PARAMETERS) |
                    SC_KIND(SC_REC_HOST_GROUP) | SC_KIND(SC_REC_HOST_GPU) |
                    SC_KIND(SC_REC_RESOURCE) | hosts;
    SC_EACH (const ScOutput, output, records->outputs) {
        /* A newer snapshot that lists the hosts is taken to replace all of the file. */
        if (!output->cut && (output->listed_kinds & hosts) &&
            sc_output_replaces(records, output, lost))
            return 0;
    }
    return kinds & ~sources->configured;
}

/* A list of hosts at the end of a file may have been cut at the end of a line. That shows if
 * another source names a host that it lacks. */
static gboolean lacks_a_host(const ScBuilder *builder, const ScOutput *output, ScRecordKind kind)
{
    gboolean of_bhosts = kind == SC_REC_HOST_STATE;
    gboolean *listed = SC_NEW_ARRAY(builder->scratch, gboolean, builder->state->host_count);
    ScList rows = of_bhosts ? builder->state_rows : builder->size_rows;
    guint count = 0;
    SC_EACH (const ScHostRow, row, rows) {
        listed[row->host] |= row->record->output == output;
        count += row->record->output == output;
    }
    /* A row of bhosts may stand for a whole group, and a host without slots has no row. */
    if (!count || (of_bhosts && count < output->record_count))
        return FALSE;
    for (guint host = 0; host < builder->state->host_count; host++) {
        if (!listed[host] && (!of_bhosts || builder->specs[host].mxj < 0))
            return TRUE;
    }
    return FALSE;
}

/* The last tree of lshosts -T or bhosts -aff is cut if it does not add up to the host's CPUs. */
static gboolean lacks_cores(const ScBuilder *builder, const ScOutput *output)
{
    const ScHostRow *last = NULL;
    SC_EACH (const ScHostRow, row, builder->size_rows)
        last = row->record->output == output ? row : last;
    if (!last || sc_record_field(last->record, "NCPUS", builder->minute) ||
        !sc_record_field(last->record, "NCORES", builder->minute))
        return FALSE;
    const ScHostSpec *spec = &builder->specs[last->host];
    return spec->threads && spec->sockets && spec->sockets * spec->cores < spec->ncpus &&
           spec->sockets * spec->cores * spec->threads != spec->ncpus;
}

static void add_output(const Sources *sources, const ScOutput *output)
{
    ScDataSource *source = source_of_output(sources, output);
    if (output->is_lost)
        source->kinds = source->needed_kinds = lost_kinds(sources, output);
    guint gpu_flags = sc_builder_gpu_flags(sources->builder, output, 0);
    if (gpu_flags & SC_GPUS_COUNTED) {
        source->kinds |= SC_KIND(SC_REC_HOST_GPU);
        source->needed_kinds |= SC_KIND(SC_REC_HOST_GPU);
    }
    source->may_lack_gpus |= (gpu_flags & SC_GPUS_AT_END) != 0;
    source->cut |= output->may_be_cut && lacks_cores(sources->builder, output);
    for (ScRecordKind kind = SC_REC_HOST_SIZE; kind <= SC_REC_HOST_STATE; kind++) {
        if (output->may_be_cut && (output->listed_kinds & SC_KIND(kind)))
            source->cut |= lacks_a_host(sources->builder, output, kind);
    }
}

void sc_build_sources(ScBuilder *builder)
{
    g_autoptr(GHashTable) by_origin = g_hash_table_new(NULL, NULL);
    Sources sources = {builder, by_origin, .configured = sc_records_configured(builder->records)};
    sources.slots_configured = slots_are_configured(&sources);
    SC_EACH (const ScOutput, output, builder->records->outputs)
        add_output(&sources, output);
    for (ScRecordKind kind = 0; kind < SC_RECORD_KINDS; kind++)
        add_records(&sources, kind);
    builder->state->configured_kinds = sources.configured;
    builder->state->is_peer = builder->records->is_peer;
}
