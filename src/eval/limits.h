/* A plan against the limits that apply to it. */
#ifndef SC_EVAL_LIMITS_H
#define SC_EVAL_LIMITS_H

#include "eval/pass.h"

/* Adds a reason to `plan` for each limit it cannot meet, and sets its grant. */
void sc_check_limits(ScPass *pass, ScPlan *plan);

#endif
