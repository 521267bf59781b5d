#include "sched/slurm_cluster/merge.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/build/newest.h"
#include "sched/slurm_cluster/readers.h"

enum { MOST_NODES = 100 * 1000, MOST_LISTED_NODES = 2 * 1000 * 1000 };

typedef struct {
    ScRecords *records;
    ScArena *arena;
    ScSlurmCluster *model;
    gint64 *listed; /* the nodes in all lists so far */
} Builder;

static void bad_value(const Builder *builder, ScRecordKind kind, const ScField *field,
                      const char *expected)
{
    /* One line of slurm.conf describes many nodes. */
    const ScReadError *last = sc_list_last(builder->records->read_errors);
    if (last && last->file == field->file && last->line == field->line)
        return;
    sc_read_error_add(builder->arena, &builder->records->read_errors,
                      (ScReadError){SC_KIND(kind), NULL, field->file, .line = field->line},
                      "%s takes %s, not %s", field->key, expected,
                      sc_text_quote(builder->arena, field->value));
}

static int most_trusted_first(const void *a, const void *b, void *records)
{
    const ScRecord *first = *(const ScRecord *const *)a;
    const ScRecord *second = *(const ScRecord *const *)b;
    if (first->rank != second->rank)
        return (first->rank == SC_RANK_SAVED) - (second->rank == SC_RANK_SAVED);
    return sc_output_replaces(records, second->output, first->output) -
           sc_output_replaces(records, first->output, second->output);
}

static gboolean is_replaced(const ScRecords *records, const ScRecord *record, ScRecordKind kind)
{
    SC_EACH (const ScOutput, output, records->outputs) {
        if ((output->listed_kinds & SC_KIND(kind)) && !output->cut &&
            sc_output_replaces(records, output, record->output) &&
            g_str_equal(output->program, record->output->program))
            return TRUE;
    }
    return FALSE;
}

static ScList trusted_records(const Builder *builder, ScRecordKind kind)
{
    ScList list = {0};
    SC_EACH (const ScRecord, record, builder->records->by_kind[kind]) {
        if (!is_replaced(builder->records, record, kind))
            sc_list_add(builder->arena, &list, record);
    }
    SC_EACH (const ScRecord, record, list) {
        if (record->output && record->output != sc_list_last(builder->model->outputs))
            sc_list_add(builder->arena, &builder->model->outputs, record->output);
    }
    g_qsort_with_data(list.items, (int)list.length, sizeof(void *), most_trusted_first,
                      builder->records);
    return list;
}

static ScSlurmNode *node_named(const Builder *builder, const char *name)
{
    ScSlurmNode *node = g_hash_table_lookup(builder->model->nodes_by_name, name);
    if (!node) {
        node = SC_MAKE(builder->arena, ScSlurmNode, .name = name);
        g_hash_table_insert(builder->model->nodes_by_name, (char *)name, node);
        sc_list_add(builder->arena, &builder->model->nodes, node);
        builder->records->overflowed |= builder->model->nodes.length > MOST_NODES;
    }
    return node;
}

static ScSlurmPartition *partition_named(const Builder *builder, const char *name)
{
    ScSlurmPartition *partition = g_hash_table_lookup(builder->model->partitions_by_name, name);
    if (!partition) {
        partition = SC_MAKE(builder->arena, ScSlurmPartition, .name = name);
        g_hash_table_insert(builder->model->partitions_by_name, (char *)name, partition);
        sc_list_add(builder->arena, &builder->model->partitions, partition);
    }
    return partition;
}

/* FALSE if there are too many, so that loading will fail. */
static gboolean count_listed(const Builder *builder, guint nodes)
{
    *builder->listed += nodes;
    builder->records->overflowed |= *builder->listed > MOST_LISTED_NODES;
    return !builder->records->overflowed;
}

static gboolean expand(const Builder *builder, ScRecordKind kind, const ScField *field,
                       ScList *names)
{
    if (!field || builder->records->overflowed)
        return TRUE;
    gboolean is_valid = sc_slurm_expand_nodes(builder->arena, field->value, names);
    count_listed(builder, names->length);
    if (is_valid)
        return TRUE;
    bad_value(builder, kind, field, "up to a million names, as in n[01-16],m1");
    return FALSE;
}

static gint64 node_count(const Builder *builder, const ScSlurmNode *node, const char *key)
{
    const ScField *field = sc_slurm_field(node->records, key);
    gint64 count = 0;
    if (!field || sc_count_parse(field->value, &count))
        return count;
    bad_value(builder, SC_REC_NODE, field, "a whole number");
    return 0;
}

static void size_node(const Builder *builder, ScSlurmNode *node)
{
    node->all_cpus = node_count(builder, node, "CPUTot");
    node->sockets = node_count(builder, node, "Sockets");
    node->cores = node_count(builder, node, "CoresPerSocket");
    node->threads = node_count(builder, node, "ThreadsPerCore");
    gint64 cores = node->sockets * node->cores;
    if (!node->all_cpus)
        node->all_cpus = sc_multiply(cores, node->threads);
    if (node->all_cpus > SC_MAX_HOST_THREADS)
        node->all_cpus = 0;
    if (cores == node->all_cpus && cores)
        node->threads = 1;
    if (sc_multiply(cores, node->threads) != node->all_cpus)
        node->sockets = node->cores = node->threads = 0;
    gint64 kept = node_count(builder, node, "CoreSpecCount") * MAX(node->threads, 1);
    node->cpus = node_count(builder, node, "CPUEfctv");
    node->cpus = node->cpus ? node->cpus : MAX(node->all_cpus - kept, 0);
    node->memory_may_be_cut = !sc_slurm_field(node->records, "RealMemory") &&
                              sc_slurm_field(node->records, "ShortMemory");
    node->memory =
        node_count(builder, node, node->memory_may_be_cut ? "ShortMemory" : "RealMemory");
    node->memory = MAX(node->memory - node_count(builder, node, "MemSpecLimit"), 0);
}

/* sinfo shortens a state and adds a sign to it; scontrol joins its parts with "+". */
static ScNodeState state_of(const ScField *field)
{
    static const struct {
        const char *part;
        ScNodeState state;
    } parts[] = {{"*", SC_NODE_DOWN},       {"not_resp", SC_NODE_DOWN},   {"no_resp", SC_NODE_DOWN},
                 {"down", SC_NODE_DOWN},    {"fut", SC_NODE_DOWN},        {"inval", SC_NODE_DOWN},
                 {"fail", SC_NODE_DOWN},    {"drain", SC_NODE_CLOSED},    {"drng", SC_NODE_CLOSED},
                 {"maint", SC_NODE_CLOSED}, {"boot", SC_NODE_CLOSED},     {"alloc", SC_NODE_FULL},
                 {"mix", SC_NODE_MIXED},    {"reserved", SC_NODE_CLOSED}, {"resv", SC_NODE_CLOSED},
                 {"block", SC_NODE_CLOSED}};
    g_autofree char *text = g_ascii_strdown(field ? field->value : "", -1);
    /* A node that is powered down does not respond, but is started when a job needs it. One that is
     * to be rebooted takes jobs until then. */
    gboolean saves_power = strstr(text, "+power") != NULL;
    g_auto(GStrv) words = g_strsplit(text, "+", -1);
    ScNodeState state = SC_NODE_IDLE;
    for (char **word = words; *word; word++) {
        if (g_str_has_prefix(*word, "pow") || g_str_has_prefix(*word, "reboot_req") ||
            (saves_power && g_str_has_prefix(*word, "not_resp")))
            continue;
        for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
            state = strstr(*word, parts[i].part) ? MAX(state, parts[i].state) : state;
    }
    return state;
}

/* slurm.conf is trusted first, but an administrator can change the cluster without it. */
static void compare_sources(const Builder *builder, ScList records, const char *key,
                            gboolean (*parse)(const char *, gint64 *))
{
    const ScField *first = NULL;
    gint64 trusted = 0;
    SC_EACH (const ScRecord, record, records) {
        const ScField *field = sc_slurm_record_field(record, key);
        gint64 value = 0;
        if (!field || builder->model->disagreement)
            continue;
        if (!parse(field->value, &value))
            value = -1;
        if (first && value != trusted)
            builder->model->disagreement =
                sc_printf(builder->arena, "%s is right about %s, although %s differs",
                          sc_file_line_text(builder->arena, first->file, first->line), key,
                          sc_file_line_text(builder->arena, field->file, field->line));
        trusted = first ? trusted : value;
        first = first ? first : field;
    }
}

static void describe_node(const Builder *builder, ScSlurmNode *node)
{
    size_node(builder, node);
    compare_sources(builder, node->records, "CPUTot", sc_count_parse);
    compare_sources(builder, node->records, "RealMemory", sc_count_parse);
    node->state = state_of(sc_slurm_field(node->records, "State"));
    const char *key =
        sc_slurm_any_field(node->records, "AvailableFeatures") ? "AvailableFeatures" : "Features";
    node->all_features = sc_slurm_any_field(node->records, key) != NULL;
    const ScField *features =
        sc_slurm_field(node->records, node->all_features ? key : "SomeFeatures");
    node->features = sc_text_split(builder->arena, features ? features->value : "", ",");

    const ScField *gres = sc_slurm_field(node->records, "Gres");
    node->all_gres = sc_slurm_any_field(node->records, "Gres") != NULL;
    if (gres && !sc_slurm_parse_gres(builder->arena, gres->value, &node->gres)) {
        node->all_gres = FALSE;
        bad_value(builder, SC_REC_NODE, gres, "a list such as gpu:a100:4,mps:400");
    }
}

static void add_nodes(const Builder *builder)
{
    ScList records = trusted_records(builder, SC_REC_NODE);
    SC_EACH (const ScRecord, record, records) {
        ScList names = {0};
        builder->model->all_nodes &=
            expand(builder, SC_REC_NODE, sc_record_field(record, "NodeName", 0), &names);
        SC_EACH (const char, name, names) {
            if (builder->records->overflowed)
                return;
            sc_list_add(builder->arena, &node_named(builder, name)->records, record);
        }
    }
    SC_EACH (ScSlurmNode, node, builder->model->nodes)
        describe_node(builder, node);
}

static void describe_partition(const Builder *builder, const ScSlurmPartition *partition)
{
    static const char *const counts[] = {"MinNodes", "MaxNodes", "MaxCPUsPerNode"};
    gint64 amount = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        const ScField *field = sc_slurm_field(partition->records, counts[i]);
        if (field && !sc_count_parse(field->value, &amount))
            bad_value(builder, SC_REC_PARTITION, field, "a whole number or UNLIMITED");
    }
    const ScField *time = sc_slurm_field(partition->records, "MaxTime");
    if (time && !sc_slurm_parse_minutes(time->value, &amount) && !g_str_equal(time->value, "-1"))
        bad_value(builder, SC_REC_PARTITION, time, "a time such as 30, 12:00:00 or 2-0");
    compare_sources(builder, partition->records, "MaxTime", sc_slurm_parse_minutes);
    compare_sources(builder, partition->records, "MaxNodes", sc_count_parse);
    /* Of several defaults in slurm.conf, the last one counts. */
    const ScField *is_default = sc_slurm_field(partition->records, "Default");
    if (is_default && strchr("YyTt1", *is_default->value))
        builder->model->default_partition = partition;
}

static void add_partitions(const Builder *builder)
{
    ScList records = trusted_records(builder, SC_REC_PARTITION);
    SC_EACH (const ScRecord, record, records) {
        const char *name = sc_record_field(record, "PartitionName", 0)->value;
        if (*name)
            sc_list_add(builder->arena, &partition_named(builder, name)->records, record);
    }
    SC_EACH (ScSlurmPartition, partition, builder->model->partitions)
        describe_partition(builder, partition);
}

static void add_listed_nodes(const Builder *builder)
{
    SC_EACH (ScSlurmPartition, partition, builder->model->partitions) {
        const ScField *field = sc_slurm_field(partition->records, "Nodes");
        if (field && g_ascii_strcasecmp(field->value, "ALL") == 0) {
            if (!count_listed(builder, builder->model->nodes.length))
                return;
            partition->all_nodes = builder->model->all_nodes;
            SC_EACH (const ScSlurmNode, node, builder->model->nodes)
                sc_list_add(builder->arena, &partition->nodes, node);
            continue;
        }
        ScList names = {0};
        partition->all_nodes = expand(builder, SC_REC_PARTITION, field, &names) &&
                               sc_slurm_any_field(partition->records, "Nodes");
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        SC_EACH (char, name, names) {
            if (!builder->records->overflowed && g_hash_table_add(seen, name))
                sc_list_add(builder->arena, &partition->nodes, node_named(builder, name));
        }
    }
}

/* Where no record lists the nodes of a partition, the nodes may say which partitions they are in.
 */
static void add_memberships(const Builder *builder)
{
    SC_EACH (const ScSlurmNode, node, builder->model->nodes) {
        SC_EACH (const ScRecord, record, node->records) {
            const ScField *field = sc_slurm_record_field(record, "Partitions");
            ScList names = sc_text_split(builder->arena, field ? field->value : "", ",");
            SC_EACH (const char, name, names) {
                ScSlurmPartition *partition = partition_named(builder, name);
                if (sc_slurm_any_field(partition->records, "Nodes") ||
                    sc_list_last(partition->nodes) == node)
                    continue;
                sc_list_add(builder->arena, &partition->nodes, node);
                partition->all_nodes = builder->model->all_nodes;
            }
        }
    }
}

static void find_shapes(const Builder *builder)
{
    ScSlurmCluster *model = builder->model;
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SC_EACH (ScSlurmNode, node, model->nodes) {
        char *size =
            g_strdup_printf(SC_COUNT " " SC_COUNT " " SC_COUNT " " SC_COUNT " " SC_COUNT,
                            node->cpus, node->sockets, node->cores, node->threads, node->memory);
        const ScSlurmNode *first = g_hash_table_lookup(shapes, size);
        node->shape = first ? first : node;
        g_hash_table_insert(shapes, size, (void *)node->shape);
    }
    model->shapes = sc_slurm_shapes_of(builder->arena, model->nodes);
    SC_EACH (ScSlurmPartition, partition, model->partitions)
        partition->shapes = sc_slurm_shapes_of(builder->arena, partition->nodes);
}

static void collect_features(const Builder *builder)
{
    ScSlurmCluster *model = builder->model;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    model->all_features = model->all_nodes;
    SC_EACH (const ScSlurmNode, node, model->nodes) {
        model->all_features &= node->all_features;
        SC_EACH (char, feature, node->features) {
            if (g_hash_table_add(seen, feature))
                sc_list_add(builder->arena, &model->features, feature);
        }
    }
}

static gboolean may_hide_some(const ScRecords *records)
{
    SC_EACH (const ScOutput, output, records->outputs) {
        const char *command = output->command ? output->command : "";
        if ((output->listed_kinds & SC_KIND(SC_REC_PARTITION)) &&
            (strstr(command, " -a") || strstr(command, " --all")))
            return FALSE;
    }
    return !(sc_records_configured(records) & SC_KIND(SC_REC_PARTITION));
}

const ScSlurmCluster *sc_slurm_merge(ScRecords *records, gboolean with_nodes)
{
    ScArena *arena = records->arena;
    ScSlurmCluster *model =
        SC_MAKE(arena, ScSlurmCluster, .nodes_by_name = sc_text_table(arena),
                .partitions_by_name = sc_text_table(arena),
                .all_nodes = with_nodes && records->coverage[SC_REC_NODE] >= SC_COVERS_PROBABLY_ALL,
                .all_partitions = records->coverage[SC_REC_PARTITION] >= SC_COVERS_PROBABLY_ALL,
                .may_hide_some = may_hide_some(records));
    Builder builder = {records, arena, model, &(gint64){0}};
    model->settings = trusted_records(&builder, SC_REC_SLURM_SETTINGS);
    add_partitions(&builder);
    if (!with_nodes)
        return model;
    add_nodes(&builder);
    add_listed_nodes(&builder);
    add_memberships(&builder);
    find_shapes(&builder);
    collect_features(&builder);
    return model;
}
