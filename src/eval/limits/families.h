/* Which families of hosts the limits of a job can tell apart. There may be thousands of both. */
#pragma once

#include "eval/evaluation.h"

/* The families were made from the limits of the cluster, so none of those has only a part of one.
 */
gboolean sc_limit_has_whole_families(const ScEvaluation *eval, const ScLimit *limit);
/* For each family, a hash of the host sets that it is in, among those of such `caps` (ScCap). */
const guint64 *sc_hash_limit_sets(const ScEvaluation *eval, ScList caps);
