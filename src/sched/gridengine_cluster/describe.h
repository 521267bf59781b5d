/* Makes the usual records of hosts, queues and limits from what was read of Grid Engine. The search
 * for fixes uses them. A request to qsub is placed by the rules of offer.h. */
#pragma once

#include "cluster/cluster.h"

void sc_grid_describe_cluster(ScCluster *cluster);
