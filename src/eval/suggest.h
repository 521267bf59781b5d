/* Ways out for a job that cannot start. Each is judged before it is offered. */
#ifndef SC_EVAL_SUGGEST_H
#define SC_EVAL_SUGGEST_H

#include "eval/pass.h"

void sc_suggest(ScPass *pass);

#endif
