/* What the checks of nodes and of partitions share. */
#pragma once

#include "sched/slurm_cluster/model.h"

/* The option of the job's first component, or NULL. */
const ScForeignOption *sc_slurm_option(const ScForeignCase *in, const char *name);
/* Whether slurm.conf or scontrol show config has been read to its end. */
gboolean sc_slurm_knows_settings(const ScCluster *cluster);
/* A reason that rests on what was read of the cluster, and is doubted where that is not whole.
 * `limit` is the field that decides, or NULL. */
ScReason *sc_slurm_finding(const ScForeignCase *in, ScVerdict effect, ScCode code,
                           const ScField *limit, const ScStatement *statement);
/* The same, to refuse a name in `option`. `known` are the names, as strings, that the cluster has.
 */
ScReason *sc_slurm_unknown_name(const ScForeignCase *in, ScCode code, const char *kind,
                                const ScForeignOption *option, const char *name, ScList known);
/* Replaces the verdict and its reasons by "unchecked", because of `why`. */
void sc_slurm_leave_unchecked(ScResult *result, const ScStatement *why);
/* Whether the cluster may have the database that holds accounts and QOS. */
gboolean sc_slurm_may_have_accounts(const ScCluster *cluster);
