/* The steps of one evaluation, in order: check the request as bsub does, work out its size, place
 * it on the hosts within the limits, and draw the verdict. */
#ifndef SC_EVAL_EVALUATE_QUEUE_H
#define SC_EVAL_EVALUATE_QUEUE_H

#include "eval/evaluation.h"

/* `eval` must be new. `queue` is NULL if the job's queue is not known. */
void sc_evaluate_queue(ScEvaluation *eval, const char *queue);

#endif
