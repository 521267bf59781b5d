/* Requests that no cluster could ever start, because they contradict themselves. */
#ifndef SC_EVAL_CONTRADICT_H
#define SC_EVAL_CONTRADICT_H

#include "eval/pass.h"

/* Adds a reason to `plan` for each contradiction in a term that must have tasks. */
void sc_find_contradictions(ScPass *pass, ScPlan *plan);

#endif
