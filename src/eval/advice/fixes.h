/* Changes that let a job run which cannot start as it is. Each is evaluated before it is offered.
 */
#ifndef SC_EVAL_ADVICE_FIXES_H
#define SC_EVAL_ADVICE_FIXES_H

#include "eval/evaluation.h"

void sc_find_fixes(ScEvaluation *eval);

#endif
