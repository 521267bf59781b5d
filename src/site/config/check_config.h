/* Looks for faults in a cluster's configuration. */
#pragma once

#include "result/findings.h"

/* Checks the configuration at every time of the week. `now` is a Unix time. The findings are not
 * sorted yet, so the caller may add more. */
ScFindings *sc_check_config(const ScCluster *cluster, gint64 now);
