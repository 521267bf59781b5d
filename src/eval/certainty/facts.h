/* Records the files and output that each reason has used, with their age and wholeness. */
#pragma once

#include "eval/evaluation.h"

/* Whether the GPUs of the hosts can change the result. */
gboolean sc_uses_host_gpus(const ScEvaluation *eval);
/* Adds the listings of GPUs to the grounds of each reason that other GPUs might undo. */
void sc_rest_on_gpu_listings(ScEvaluation *eval);
void sc_record_facts(ScEvaluation *eval);
