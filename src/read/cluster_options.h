/* The options that describe a cluster, shared by the program and the library. */
#ifndef SC_READ_CLUSTER_OPTIONS_H
#define SC_READ_CLUSTER_OPTIONS_H

#include "cluster/cluster.h"

/* A cluster from names and values in turn, ending in NULL; or NULL on failure. */
ScCluster *sc_read_cluster(const char *const *options, GError **error);

#endif
