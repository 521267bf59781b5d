/* Which queue takes the job, and whether another time of the week would treat it better. */
#ifndef SC_EVAL_CHOOSE_QUEUE_H
#define SC_EVAL_CHOOSE_QUEUE_H

#include "eval/evaluation.h"

/* The evaluation in that queue, with its verdict, figures and reasons. The caller frees it. */
ScEvaluation *sc_choose_queue(const ScInput *input);

#endif
