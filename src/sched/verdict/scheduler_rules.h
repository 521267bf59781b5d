/* The table of the rules that each scheduler adds, and the choice of a cluster's scheduler. */
#pragma once

#include "sched/case.h"

const ScForeignRules *sc_foreign_rules(const ScScheduler *scheduler);

/* Like sc_cluster_finish. If nothing is known of LSF, the records of another scheduler describe the
 * cluster: those of the scheduler that has the most. */
gboolean sc_cluster_finish_any(ScCluster *cluster, GError **error);
/* Fails if the queues lack their limits, so that LSF's rules would say false things of them. */
gboolean sc_cluster_suits_lsf(const ScCluster *cluster, const char *what, GError **error);
/* Returns a finished cluster that has only the records of `scheduler`, which may be NULL for none.
 * Returns NULL on failure. It
 * shares memory with `cluster`, and must be freed first. */
ScCluster *sc_cluster_of_scheduler(const ScCluster *cluster, const ScScheduler *scheduler,
                                   GError **error);
