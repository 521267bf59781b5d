/* Loads a cluster from the options --cluster, --hosts, --limit and --set. */
#pragma once

#include "cluster/cluster.h"

/* `options` holds names and values in turn, and ends in NULL. Without --cluster, a variable in
 * `environment`, which may be NULL, can name the cluster. Returns NULL on failure. */
ScCluster *sc_read_cluster(const char *const *options, const char *const *environment,
                           GError **error);
/* The same, but the caller can add more records, and must then call sc_cluster_finish_any.
 * Unless `only_user` is NULL, the cluster serves only for that user's jobs. */
ScCluster *sc_read_cluster_records(const char *const *options, const char *const *environment,
                                   const char *only_user, GError **error);

/* Adds the records of a directory or a file. `is_envdir` says that the path is $LSF_ENVDIR, where
 * finding nothing is not an error. */
gboolean sc_read_cluster_path(ScCluster *cluster, const char *path, gboolean is_envdir,
                              GError **error);
