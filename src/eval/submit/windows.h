/* What keeps a job waiting whatever its size: a hold, or a queue that starts no jobs for now. */
#ifndef SC_EVAL_SUBMIT_WINDOWS_H
#define SC_EVAL_SUBMIT_WINDOWS_H

#include "eval/evaluation.h"

void sc_check_windows(ScEvaluation *eval);

#endif
