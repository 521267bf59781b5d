/* How many GPUs a request needs, as far as the request alone decides it. */
#pragma once

#include "eval/evaluation.h"

/* Fills in the `gpus` of a term whose tasks and hosts are known, and those of its size. */
void sc_count_gpus(ScEvaluation *eval, ScTermPlan *term);
