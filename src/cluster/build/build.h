/* Finishes a cluster: turns the records that were read into states that jobs can be checked
 * against. This is the only header of this folder that folders outside cluster/ include. */
#pragma once

#include "cluster/cluster.h"

/* Builds the cluster's states. Returns FALSE if the cluster is larger than slotcalc allows. */
gboolean sc_cluster_finish(ScCluster *cluster, GError **error);
/* Whether it has a setting, or a record of one of LSF's kinds. */
gboolean sc_cluster_has_lsf_facts(const ScCluster *cluster);
