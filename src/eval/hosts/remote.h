/* Hosts that a queue gets from another cluster or from a cloud. */
#pragma once

#include "eval/evaluation.h"

/* Whether the plan asks, with select or -m, for the very hosts that its queue can get. */
gboolean sc_asks_for_remote_hosts(ScEvaluation *eval, const ScPlan *plan);
