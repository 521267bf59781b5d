/* Finishes a cluster: turns the records that were read into states that jobs can be checked
 * against. This is the only header of this folder that folders outside cluster/ include. */
#pragma once

#include "cluster/cluster.h"

/* Builds the cluster's states. Returns FALSE if the cluster is larger than slotcalc allows. */
gboolean sc_cluster_finish(ScCluster *cluster, GError **error);
/* Returns a finished cluster that has only the records of other schedulers than LSF. It shares
 * memory with `cluster`, and must be freed first. */
ScCluster *sc_cluster_without_lsf(const ScCluster *cluster, gboolean with_qhost, GError **error);
