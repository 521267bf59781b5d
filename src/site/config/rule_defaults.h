/* Tries the defaults of the site's rules on the cluster. */
#pragma once

#include "cluster/cluster.h"

/* Adds a mistake to the cluster's rules for each default that names an application, a host or a
 * resource which the cluster does not have. */
void sc_check_rule_defaults(ScCluster *cluster);
