/* Ways out for a job that cannot start. Each is judged before it is offered. */
#ifndef SC_EVAL_ADVICE_FIXES_H
#define SC_EVAL_ADVICE_FIXES_H

#include "eval/evaluation.h"

void sc_suggest(ScEvaluation *eval);

#endif
