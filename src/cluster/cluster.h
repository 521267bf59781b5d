/* What is known of a cluster. Facts are added, then it is finished, and after that it never
 * changes. */
#ifndef SC_CLUSTER_CLUSTER_H
#define SC_CLUSTER_CLUSTER_H

#include "cluster/state.h"

typedef struct {
    gint64 count;
    ScHostSpec spec;
} ScMadeUpHosts;

typedef struct SlotcalcCluster {
    ScArena *arena;
    ScRecords records;
    ScList assignments;   /* ScField, from --set */
    ScList user_limits;   /* gint64, from --limit */
    ScList made_up_hosts; /* ScMadeUpHosts, from --hosts */

    gboolean is_lsf;  /* some fact is LSF's own */
    ScList states;    /* ScClusterState: one for each way that the #if time() blocks can fall */
    guint8 *state_at; /* an index for each minute of the week; NULL if there is one site */
} ScCluster;

ScCluster *sc_cluster_new(void);
void sc_cluster_free(ScCluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCluster, sc_cluster_free)

/* The finished cluster at a minute of the week. */
const ScClusterState *sc_cluster_state_at(const ScCluster *cluster, int minute);

#endif
