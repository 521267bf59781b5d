/* Adapts slotcalc's own check of a request to a job that Slurm has already accepted. */
#pragma once

#include "cluster/cluster.h"
#include "result/result.h"

/* Afterwards the verdict is not "rejected", and is "never" only on facts that the text shows.
 * Returns why the job cannot be said to wait, or NULL. `code` is Slurm's reason, or NULL. */
ScReason *sc_slurm_review_accepted(ScResult *result, const ScCluster *cluster, const char *code);
/* Why the check could not show that the cluster's nodes can hold the job; NULL if it did show that,
 * or if no nodes are known. */
const ScStatement *sc_slurm_unchecked_part(const ScResult *result, const ScCluster *cluster);
/* What must be true for a pending job to start once its present reason is gone; NULL if all of that
 * was checked. */
const ScStatement *sc_slurm_assumed_for_wait(const ScResult *result, const ScCluster *cluster);
