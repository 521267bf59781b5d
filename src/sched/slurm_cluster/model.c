#include "sched/slurm_cluster/model.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/build/newest.h"
#include "sched/slurm/slurm.h"
#include "sched/slurm_cluster/readers.h"
#include "sched/slurm_cluster/values.h"

typedef struct {
    ScRecords *records;
    ScArena *arena;
    ScSlurmCluster *model;
} Builder;

const ScField *sc_slurm_any_field(ScList records, const char *key)
{
    SC_EACH (const ScRecord, record, records) {
        SC_EACH (const ScField, field, record->fields) {
            if (g_ascii_tolower(*field->key) == g_ascii_tolower(*key) &&
                g_ascii_strcasecmp(field->key, key) == 0)
                return field;
        }
    }
    return NULL;
}

const ScField *sc_slurm_field(ScList records, const char *key)
{
    static const char *const unset[] = {"", "(null)", "N/A", "NONE", "UNLIMITED", "INFINITE"};
    const ScField *field = sc_slurm_any_field(records, key);
    for (gsize i = 0; field && i < G_N_ELEMENTS(unset); i++) {
        if (g_ascii_strcasecmp(field->value, unset[i]) == 0)
            return NULL;
    }
    return field;
}

const ScSlurmCluster *sc_slurm_model(const ScCluster *cluster)
{
    static const ScSlurmCluster empty = {0};
    return cluster->other_scheduler == sc_slurm.name ? cluster->other_model : &empty;
}

const ScField *sc_slurm_setting(const ScCluster *cluster, const char *key)
{
    return sc_slurm_field(sc_slurm_model(cluster)->settings, key);
}

const ScSlurmPartition *sc_slurm_partition(const ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    return in->queue && model->partitions.length
               ? g_hash_table_lookup(model->partitions_by_name, in->queue)
               : NULL;
}

const ScField *sc_slurm_partition_field(const ScForeignCase *in, const char *key)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    return partition ? sc_slurm_field(partition->records, key) : NULL;
}

ScList sc_slurm_shapes(const ScForeignCase *in)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    return partition ? partition->shapes : sc_slurm_model(in->cluster)->shapes;
}

ScList sc_slurm_shapes_of(ScArena *arena, ScList nodes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ScList shapes = {0};
    SC_EACH (const ScSlurmNode, node, nodes) {
        if (g_hash_table_add(seen, g_strdup_printf(SC_COUNT " " SC_COUNT " " SC_COUNT " " SC_COUNT
                                                            " " SC_COUNT,
                                                   node->cpus, node->sockets, node->cores,
                                                   node->threads, node->memory)))
            sc_list_add(arena, &shapes, node);
    }
    return shapes;
}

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
        builder->records->overflowed |= builder->model->nodes.length > SC_MAX_HOSTS;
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

static gboolean expand(const Builder *builder, ScRecordKind kind, const ScField *field,
                       ScList *names)
{
    if (!field || builder->records->overflowed ||
        sc_slurm_expand_nodes(builder->arena, field->value, names))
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
    if (cores == node->all_cpus && cores)
        node->threads = 1;
    if (sc_multiply(cores, node->threads) != node->all_cpus)
        node->sockets = node->cores = node->threads = 0;
    gint64 kept = node_count(builder, node, "CoreSpecCount") * MAX(node->threads, 1);
    node->cpus = node_count(builder, node, "CPUEfctv");
    node->cpus = node->cpus ? node->cpus : MAX(node->all_cpus - kept, 0);
    node->memory = node_count(builder, node, "RealMemory");
    node->memory = MAX(node->memory - node_count(builder, node, "MemSpecLimit"), 0);
}

static void describe_node(const Builder *builder, ScSlurmNode *node)
{
    size_node(builder, node);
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
        SC_EACH (const char, name, names)
            sc_list_add(builder->arena, &node_named(builder, name)->records, record);
    }
    SC_EACH (ScSlurmNode, node, builder->model->nodes)
        describe_node(builder, node);
}

static void add_partitions(const Builder *builder)
{
    ScList records = trusted_records(builder, SC_REC_PARTITION);
    SC_EACH (const ScRecord, record, records) {
        const char *name = sc_record_field(record, "PartitionName", 0)->value;
        if (*name)
            sc_list_add(builder->arena, &partition_named(builder, name)->records, record);
    }
    SC_EACH (ScSlurmPartition, partition, builder->model->partitions) {
        const ScField *field = sc_slurm_field(partition->records, "Nodes");
        if (field && g_ascii_strcasecmp(field->value, "ALL") == 0) {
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
            if (g_hash_table_add(seen, name))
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
            const ScField *field = sc_record_field(record, "Partitions", 0);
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

const ScSlurmCluster *sc_slurm_model_new(ScRecords *records)
{
    ScArena *arena = records->arena;
    ScSlurmCluster *model =
        SC_MAKE(arena, ScSlurmCluster, .nodes_by_name = sc_text_table(arena),
                .partitions_by_name = sc_text_table(arena),
                .all_nodes = records->coverage[SC_REC_NODE] >= SC_COVERS_PROBABLY_ALL,
                .all_partitions = records->coverage[SC_REC_PARTITION] >= SC_COVERS_PROBABLY_ALL);
    Builder builder = {records, arena, model};
    model->settings = trusted_records(&builder, SC_REC_SLURM_SETTINGS);
    add_nodes(&builder);
    add_partitions(&builder);
    add_memberships(&builder);
    model->shapes = sc_slurm_shapes_of(arena, model->nodes);
    SC_EACH (ScSlurmPartition, partition, model->partitions)
        partition->shapes = sc_slurm_shapes_of(arena, partition->nodes);
    return model;
}
