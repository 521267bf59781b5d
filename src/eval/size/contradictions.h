/* Requests that no cluster could ever start, because they contradict themselves. */
#ifndef SC_EVAL_SIZE_CONTRADICTIONS_H
#define SC_EVAL_SIZE_CONTRADICTIONS_H

#include "eval/evaluation.h"

/* Adds a reason to `plan` for each contradiction in a term that must have tasks. */
void sc_find_contradictions(ScEvaluation *eval, ScPlan *plan);

#endif
