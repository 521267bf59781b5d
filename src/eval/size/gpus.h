/* How many GPUs a request needs, as far as the request alone decides it. */
#pragma once

#include "eval/evaluation.h"

/* The least and the most GPUs of a term whose tasks and hosts are known. */
ScRange sc_term_gpus(ScEvaluation *eval, const ScTermPlan *term);
