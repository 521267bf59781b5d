/* Creates and frees a cluster, and finds its state for a given time. */
#include "cluster/cluster.h"

ScCluster *sc_cluster_new(void)
{
    ScArena *arena = sc_arena_new();
    ScCluster *cluster = SC_NEW(arena, ScCluster);
    cluster->arena = cluster->records.arena = arena;
    return cluster;
}

void sc_cluster_free(ScCluster *cluster)
{
    if (cluster)
        sc_arena_free(cluster->arena);
}

const ScClusterState *sc_cluster_state_at(const ScCluster *cluster, int minute)
{
    return cluster->states
        .items[cluster->state_at ? cluster->state_at[minute % SC_WEEK_MINUTES] : 0];
}
