/* The job's -R merged with the RES_REQ of its application and its queue, and the bounds that the
 * queue sets on rusage. */
#ifndef SC_EVAL_SUBMIT_REQUIREMENT_H
#define SC_EVAL_SUBMIT_REQUIREMENT_H

#include "eval/evaluation.h"

/* Sets the result's effective requirement, or adds the reason why there is none. */
void sc_merge_requirements(ScEvaluation *eval);

#endif
