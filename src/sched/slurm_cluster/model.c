#include "sched/slurm_cluster/model.h"

#include "sched/slurm/slurm.h"

const ScField *sc_slurm_record_field(const ScRecord *record, const char *key)
{
    SC_EACH (const ScField, field, record->fields) {
        if (g_ascii_tolower(*field->key) == g_ascii_tolower(*key) &&
            g_ascii_strcasecmp(field->key, key) == 0)
            return field;
    }
    return NULL;
}

const ScField *sc_slurm_any_field(ScList records, const char *key)
{
    SC_EACH (const ScRecord, record, records) {
        const ScField *field = sc_slurm_record_field(record, key);
        if (field)
            return field;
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
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    const ScClusterState *state = sc_cluster_state_at(in->cluster, 0);
    ScList nodes = partition ? partition->nodes : model->nodes;
    ScList allowed = {0};
    for (guint i = 0; in->context.allowed_hosts && i < nodes.length; i++) {
        const ScSlurmNode *node = nodes.items[i];
        if (sc_host_set_has(in->context.allowed_hosts, sc_state_host(state, node->name)))
            sc_list_add(in->arena, &allowed, node);
    }
    if (allowed.length)
        return sc_slurm_shapes_of(in->arena, allowed);
    return partition ? partition->shapes : model->shapes;
}

ScList sc_slurm_shapes_of(ScArena *arena, ScList nodes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    ScList shapes = {0};
    SC_EACH (const ScSlurmNode, node, nodes) {
        if (g_hash_table_add(seen, (void *)node->shape))
            sc_list_add(arena, &shapes, node);
    }
    return shapes;
}
