/* The checks that bsub makes of a whole request before it accepts the job. */
#ifndef SC_EVAL_SUBMIT_CHECKS_H
#define SC_EVAL_SUBMIT_CHECKS_H

#include "eval/evaluation.h"

void sc_check_submission(ScEvaluation *eval);

#endif
