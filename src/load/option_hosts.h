/* Reads --hosts, which describes made-up hosts. */
#pragma once

#include "cluster/cluster.h"

/* `description` is such as "count=2,cores=16,gpus=4". */
gboolean sc_add_option_hosts(ScCluster *cluster, const char *description, GError **error);
