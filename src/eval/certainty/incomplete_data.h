/* Gaps in what is known of the cluster, and the reasons that they could change. */
#ifndef SC_EVAL_CERTAINTY_INCOMPLETE_DATA_H
#define SC_EVAL_CERTAINTY_INCOMPLETE_DATA_H

#include "eval/evaluation.h"

/* Reports the lines that could not be read. Adds a doubt to each reason that those lines, or hosts
 * that slotcalc does not know, might undo. */
void sc_doubt_incomplete_data(ScEvaluation *eval);

#endif
