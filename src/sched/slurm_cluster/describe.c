#include "sched/slurm_cluster/describe.h"

#include "base/text.h"
#include "sched/slurm_cluster/merge.h"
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

/* The first of `records` that has `key`, or else `otherwise`. */
static const ScRecord *record_with(ScList records, const char *key, const ScRecord *otherwise)
{
    SC_EACH (const ScRecord, record, records) {
        if (sc_slurm_record_field(record, key))
            return record;
    }
    return otherwise;
}

static void add_state(ScRecords *records, const ScSlurmNode *node, const ScRecord *origin)
{
    static const char *const statuses[] = {[SC_NODE_IDLE] = "ok",
                                           [SC_NODE_MIXED] = "ok",
                                           [SC_NODE_FULL] = "closed_Full",
                                           [SC_NODE_CLOSED] = "closed_Adm",
                                           [SC_NODE_DOWN] = "unavail"};
    const ScRecord *with_state = record_with(node->records, "State", NULL);
    const ScField *used = sc_slurm_field(node->records, "CPUAlloc");
    ScRecord *state =
        add_host_record(records, SC_REC_HOST_STATE, node, with_state ? with_state : origin);
    if (node->cpus)
        put_count(records, state, "MAX", node->cpus);
    if (with_state)
        put(records, state, "STATUS", statuses[node->state]);
    if (used)
        sc_derive_field(records, state, "NJOBS", used->value, used);
}

/* AllocTRES is a list such as "cpu=8,gres/gpu=2". It has GPUs only if CfgTRES has them too. */
const char *sc_slurm_gpus_in_use(ScArena *arena, const ScSlurmNode *node)
{
    static const char key[] = "gres/gpu=";
    const ScField *details = sc_slurm_field(node->records, "GresUsed");
    const ScField *counted = sc_slurm_field(node->records, "CfgTRES");
    const ScField *used = sc_slurm_field(node->records, "AllocTRES");
    ScList gres = {0};
    if (details && sc_slurm_parse_gres(arena, details->value, &gres))
        return sc_printf(arena, SC_COUNT, sc_slurm_gres_count(gres, "gpu", NULL));
    const char *count = used ? strstr(used->value, key) : NULL;
    if (count)
        return sc_strndup(arena, count + strlen(key), strcspn(count + strlen(key), ","));
    gboolean is_idle = node->state == SC_NODE_IDLE && sc_slurm_field(node->records, "CPUAlloc");
    return is_idle || (counted && strstr(counted->value, key)) ? "0" : NULL;
}

static void add_gpus(ScRecords *records, const ScSlurmNode *node)
{
    const ScRecord *origin =
        record_with(node->records, "CPUAlloc", record_with(node->records, "Gres", NULL));
    ScRecord *gpus = add_host_record(records, SC_REC_HOST_GPU, node, origin);
    put_count(records, gpus, "NGPUS", sc_slurm_gres_count(node->gres, "gpu", NULL));
    const char *used = sc_slurm_gpus_in_use(records->arena, node);
    if (used)
        put(records, gpus, "NGPUS_ALLOC", used);
}

static void add_host(ScRecords *records, const ScSlurmNode *node, const ScRecord *origin)
{
    add_size(records, node, record_with(node->records, "CPUTot", origin));
    add_state(records, node, origin);
    if (node->all_gres)
        add_gpus(records, node);
}

/* The limits of a partition depend on the job's QOS, so limits.c applies them to each job. */
static void add_queue(ScRecords *records, const ScSlurmCluster *model,
                      const ScSlurmPartition *partition)
{
    const ScSlurmNode *first = sc_list_first(partition->nodes);
    const ScRecord *origin =
        sc_list_first(partition->records.length ? partition->records : first->records);
    ScRecord *queue = sc_derive_record(records, SC_REC_QUEUE, origin);
    put(records, queue, "QUEUE_NAME", partition->name);
    put(records, queue, "EXCLUSIVE", "Y");
    const ScField *state = sc_slurm_field(partition->records, "State");
    if (state && g_ascii_strcasecmp(state->value, "DOWN") == 0)
        sc_derive_field(records, queue, "STATUS", "Open:Inact_Adm", state);
    if (partition == model->default_partition)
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
    /* The hosts of --hosts replace the nodes. */
    const ScSlurmCluster *model = sc_slurm_merge(records, !cluster->option_hosts.length);
    cluster->other_model = model;
    if (records->overflowed)
        return;
    SC_EACH (const ScSlurmNode, node, model->nodes) {
        if (node->records.length)
            add_host(records, node, sc_list_first(node->records));
    }
    g_autoptr(GHashTable) only_named = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScSlurmPartition, partition, model->partitions) {
        add_queue(records, model, partition);
        SC_EACH (ScSlurmNode, node, partition->nodes) {
            if (!node->records.length && g_hash_table_add(only_named, node))
                add_host(records, node, sc_list_first(partition->records));
        }
    }
    sc_derive_coverage(records, SC_REC_HOST_SIZE, SC_REC_NODE);
    sc_derive_coverage(records, SC_REC_HOST_STATE, SC_REC_NODE);
    sc_derive_coverage(records, SC_REC_QUEUE, SC_REC_PARTITION);
}
