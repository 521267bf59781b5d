/* Finds the limits that apply to one job, and turns each into a cap on the job or on each host. */
#ifndef SC_EVAL_LIMITS_MATCH_H
#define SC_EVAL_LIMITS_MATCH_H

#include "eval/evaluation.h"

/* ScCap: those for the job's user, queue, project and application. */
ScList sc_find_caps(ScEvaluation *eval);

#endif
