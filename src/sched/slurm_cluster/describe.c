#include "sched/slurm_cluster/describe.h"

#include "base/text.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_cluster/readers.h"
#include "sched/slurm_cluster/values.h"

static void put(ScRecords *records, ScRecord *record, const char *key, const char *value)
{
    sc_derive_field(records, record, key, value,
                    &(ScField){.file = record->file, .line = record->line});
}

static void put_count(ScRecords *records, ScRecord *record, const char *key, gint64 count)
{
    put(records, record, key, sc_printf(records->arena, SC_COUNT, count));
}

static ScRecord *add_host_record(ScRecords *records, ScRecordKind kind, const ScSlurmNode *node,
                                 const ScRecord *origin)
{
    ScRecord *record = sc_derive_record(records, kind, origin);
    put(records, record, "HOST_NAME", node->name);
    return record;
}

static void add_size(ScRecords *records, const ScSlurmNode *node, const ScRecord *origin)
{
    ScRecord *size = add_host_record(records, SC_REC_HOST_SIZE, node, origin);
    if (node->all_cpus)
        put_count(records, size, "NCPUS", node->all_cpus);
    if (node->sockets) {
        put_count(records, size, "NPROCS", node->sockets);
        put_count(records, size, "NCORES", node->cores);
        put_count(records, size, "NTHREADS", node->threads);
    }
    if (node->memory)
        put(records, size, "MAXMEM", sc_printf(records->arena, SC_COUNT "M", node->memory));
}

static void add_state(ScRecords *records, const ScSlurmNode *node, const ScRecord *origin)
{
    ScRecord *state = add_host_record(records, SC_REC_HOST_STATE, node, origin);
    if (node->cpus)
        put_count(records, state, "MAX", node->cpus);
}

static void add_host(ScRecords *records, const ScSlurmNode *node, const ScRecord *origin)
{
    add_size(records, node, origin);
    add_state(records, node, origin);
}

static void add_queue(ScRecords *records, const ScSlurmPartition *partition)
{
    const ScSlurmNode *first = sc_list_first(partition->nodes);
    const ScRecord *origin =
        sc_list_first(partition->records.length ? partition->records : first->records);
    ScRecord *queue = sc_derive_record(records, SC_REC_QUEUE, origin);
    put(records, queue, "QUEUE_NAME", partition->name);
    put(records, queue, "EXCLUSIVE", "Y");
    const ScField *is_default = sc_slurm_field(partition->records, "Default");
    if (is_default && g_ascii_strcasecmp(is_default->value, "YES") == 0)
        put(records, queue, "IS_DEFAULT", "Y");
    ScList names = {0};
    SC_EACH (const ScSlurmNode, node, partition->nodes)
        sc_list_add(records->arena, &names, node->name);
    if (partition->all_nodes)
        put(records, queue, "HOSTS",
            names.length ? sc_list_join(records->arena, names, " ") : "none");
}

void sc_slurm_describe_nodes_and_partitions(ScCluster *cluster)
{
    ScRecords *records = &cluster->records;
    const ScSlurmCluster *model = cluster->other_model = sc_slurm_model_new(records);
    SC_EACH (const ScSlurmNode, node, model->nodes) {
        if (node->records.length)
            add_host(records, node, sc_list_first(node->records));
    }
    g_autoptr(GHashTable) only_named = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScSlurmPartition, partition, model->partitions) {
        add_queue(records, partition);
        SC_EACH (ScSlurmNode, node, partition->nodes) {
            if (!node->records.length && g_hash_table_add(only_named, node))
                add_host(records, node, sc_list_first(partition->records));
        }
    }
    sc_derive_coverage(records, SC_REC_HOST_SIZE, SC_REC_NODE);
    sc_derive_coverage(records, SC_REC_HOST_STATE, SC_REC_NODE);
    sc_derive_coverage(records, SC_REC_QUEUE, SC_REC_PARTITION);
}
