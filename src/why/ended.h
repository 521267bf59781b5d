/* Explains a job that has ended: why, what it used, and what to ask for next time. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

/* Sets result->ended, if the result's job has ended. Its suggestions are then options for the next
 * submission. */
void sc_explain_ending(ScResult *result, const ScCluster *cluster, const ScContext *context);
