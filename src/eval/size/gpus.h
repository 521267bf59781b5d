/* How many GPUs a request needs, as far as the request alone decides it. */
#pragma once

#include "eval/evaluation.h"

/* Fills in the `gpus` of a term whose tasks and hosts are known, and those of its size. */
void sc_count_gpus(ScEvaluation *eval, ScTermPlan *term);
/* Drops from the term's count the choices in rusage that cannot give the total in its size. */
void sc_narrow_gpu_count(ScTermPlan *term);
