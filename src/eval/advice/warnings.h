/* What is worth saying beside the verdict: probable mistakes, and what was not checked. */
#ifndef SC_EVAL_ADVICE_WARNINGS_H
#define SC_EVAL_ADVICE_WARNINGS_H

#include "eval/evaluation.h"

void sc_add_warnings(ScEvaluation *eval);

#endif
