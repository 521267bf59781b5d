/* Gaps in what is known of the cluster, and the reasons that they could change. */
#pragma once

#include "eval/evaluation.h"

/* Reports the lines that could not be read. Adds a doubt to each reason that those lines, or hosts
 * that slotcalc does not know, might undo. */
void sc_doubt_incomplete_data(ScEvaluation *eval);
