/* Gaps in what is known of the cluster, and the verdicts that they could have changed. */
#ifndef SC_EVAL_DOUBTS_H
#define SC_EVAL_DOUBTS_H

#include "eval/pass.h"

/* Reports unread lines, and clears `certain` on the reasons that they or further hosts might undo.
 */
void sc_weigh_doubts(ScPass *pass);

#endif
