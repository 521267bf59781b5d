/* Which queue takes the job, and whether another time of the week would treat it better. */
#pragma once

#include "eval/evaluation.h"

/* The evaluation in that queue, with its verdict, figures and reasons. The caller frees it. */
ScEvaluation *sc_choose_queue(const ScInput *input);
