/* The arithmetic of a job's GPUs, and what it asks of them. */
#pragma once

#include "report/page.h"
#include "result/result.h"

/* Writes "2 hosts x 8 GPUs = 16 GPUs" for each term that has GPUs, and their sum. */
void sc_gpu_figures_plan(ScPage *page, const ScPlan *plan, gsize indent);
/* What every GPU of the job must be, such as "model K80, may be shared". NULL if the job
 * has no GPUs, or if its terms and alternatives ask for different ones. */
const char *sc_gpu_figures_kind(ScPage *page, const ScResult *result);
