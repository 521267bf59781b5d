/* What is worth saying beside the verdict: doubts about the request, and what was not checked. */
#ifndef SC_EVAL_ADVISE_H
#define SC_EVAL_ADVISE_H

#include "eval/pass.h"

void sc_advise(ScPass *pass);

#endif
