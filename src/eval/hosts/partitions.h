/* Host partitions, whose hosts are only for the users who have a share in them. */
#pragma once

#include "eval/evaluation.h"

ScTruth sc_has_share(ScEvaluation *eval, const ScHostPool *partition);
/* The host partition that `host` is in, if the user has no share in it; otherwise NULL. */
const ScHostPool *sc_closed_partition(ScEvaluation *eval, guint host);
/* Whether the user is known to have a share in each partition that may hold `host`. */
gboolean sc_partitions_admit(ScEvaluation *eval, guint host);
