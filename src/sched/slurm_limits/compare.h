/* Compares a job that has been evaluated with one limit of a QOS or an association. */
#pragma once

#include "sched/slurm_limits/bounds.h"

/* Whether the limit is one that src/eval can hold the job's placement to. */
gboolean sc_bound_is_cap(const ScBound *bound);
/* The reason why the job breaks the limit, or NULL if it does not. */
ScReason *sc_bound_breach(const ScForeignCase *in, const ScResult *result, const ScBound *bound);
/* With a range in --nodes, Slurm takes the most nodes that are free before it looks at the limit.
 * Returns the reason why the job then breaks it, or NULL. `most_nodes` is a limit on nodes. */
ScReason *sc_bound_breach_at_most(const ScForeignCase *in, const ScResult *result,
                                  const ScBound *bound, gint64 most_nodes);
/* Whether sbatch refuses a job that breaks the limit, instead of leaving it pending. */
gboolean sc_bound_refuses(const ScForeignCase *in, const ScResult *result, const ScBound *bound);
/* The size of the job on the cluster's nodes, whatever a listing of the job shows. */
ScSize sc_evaluated_size(const ScResult *result);
