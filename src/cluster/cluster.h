/* What is known of a cluster. It does not change once it is loaded. */
#ifndef SC_CLUSTER_CLUSTER_H
#define SC_CLUSTER_CLUSTER_H

#include "cluster/settings.h"

typedef struct {
    const char *name;
    gint64 slots; /* for each user */
} ScLimit;

typedef struct SlotcalcCluster {
    ScArena *arena;
    ScSettings settings;
    ScList limits; /* ScLimit */
} ScCluster;

ScCluster *sc_cluster_new(void);
void sc_cluster_free(ScCluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCluster, sc_cluster_free)

/* Sets KEY=VALUE above anything in files. Fails on a value that the setting cannot have. */
gboolean sc_cluster_set(ScCluster *cluster, const char *assignment, GError **error);
void sc_cluster_limit_each_user(ScCluster *cluster, gint64 slots);

#endif
