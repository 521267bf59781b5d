/* The steps of one evaluation, in order: check the request as bsub does, work out its size, place
 * it on the hosts within the limits, and draw the verdict. */
#pragma once

#include "eval/evaluation.h"

/* `eval` must be new. `queue` is NULL if the job's queue is not known. */
void sc_evaluate_queue(ScEvaluation *eval, const char *queue);
