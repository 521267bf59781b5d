/* Which guesses mattered, and which reasons stand whatever is guessed. */
#ifndef SC_EVAL_CERTAINTY_CERTAINTY_H
#define SC_EVAL_CERTAINTY_CERTAINTY_H

#include "eval/evaluation.h"

/* Runs the pass again under other guesses, to fill in the assumptions and each `certain`. */
void sc_weigh_certainty(ScEvaluation *eval);

#endif
