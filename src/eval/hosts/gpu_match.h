/* How many of a host's GPUs are of the kind that a job asks for. */
#pragma once

#include "eval/evaluation.h"

/* What a job can ask of each GPU, in the order in which it is tested. */
typedef enum { SC_ANY_GPU, SC_GPU_VENDOR, SC_GPU_MODEL, SC_GPU_MEMORY } ScGpuTest;

/* Whether the GPUs of `group` pass `test`; SC_MAYBE if too little is known of them. */
ScTruth sc_gpu_passes(ScEvaluation *eval, const ScGpuGroup *group, const ScGpuNeed *need,
                      ScGpuTest test);
/* The GPUs that pass all tests up to `last` for at least one of `needs` (ScGpuNeed): from those
 * that surely do to those that may. `gpus` may be NULL. */
ScRange sc_gpus_matching(ScEvaluation *eval, const ScHostGpus *gpus, ScList needs, ScGpuTest last);
/* The most of those that pass all tests and that have no job now. */
gint64 sc_gpus_unused(ScEvaluation *eval, const ScHostGpus *gpus, ScList needs);
/* The MB that gmem reserves on each GPU. */
double sc_gpu_memory_needed(ScEvaluation *eval, const ScGpuNeed *need);
