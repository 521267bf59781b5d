/* Turns a job's request for GPUs, wherever it is written, into a reservation in its rusage. */
#pragma once

#include "eval/evaluation.h"

/* Returns `resreq`, which is merged with the queue's and the application's, with a use of SC_GPUS
 * in each choice of each term that gets GPUs. The location of that use's amount tells where the
 * count came from: its source's option is -gpu, -R, GPU_REQ, RES_REQ or LSB_GPU_REQ, and it has no
 * source if the count is LSF's default. */
const ScResreq *sc_merge_gpus(ScEvaluation *eval, const ScResreq *resreq);
