/* Gaps in what is known of the cluster, and the verdicts that they could have changed. */
#ifndef SC_EVAL_CERTAINTY_INCOMPLETE_DATA_H
#define SC_EVAL_CERTAINTY_INCOMPLETE_DATA_H

#include "eval/evaluation.h"

/* Reports unread lines, and clears `certain` on the reasons that they or further hosts might undo.
 */
void sc_weigh_doubts(ScEvaluation *eval);

#endif
