/* The options that describe a cluster, shared by the program and the library. */
#ifndef SC_LOAD_CLUSTER_H
#define SC_LOAD_CLUSTER_H

#include "cluster/cluster.h"

/* A finished cluster from names and values in turn, ending in NULL; or NULL on failure. Without
 * --cluster, `environment` (which may be NULL) can name one. */
ScCluster *sc_read_cluster(const char *const *options, const char *const *environment,
                           GError **error);
/* The same, but not yet finished, so that more facts can be added. */
ScCluster *sc_read_cluster_records(const char *const *options, const char *const *environment,
                                   GError **error);

/* Adds the facts of a directory or a file. `is_envdir`: it is $LSF_ENVDIR, which may hold none. */
gboolean sc_read_cluster_path(ScCluster *cluster, const char *path, gboolean is_envdir,
                              GError **error);

#endif
