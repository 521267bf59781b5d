/* Reads what bjobs shows of a job's GPUs: those that it asked for, and those that it got. */
#pragma once

#include "read/jobs/draft.h"

/* Reads a line under GPU_ALLOCATION. Returns FALSE if it is no part of that table. */
gboolean sc_read_gpu_row(ScJobDraft *draft, const char *text);
/* Reads a line under EXTERNAL MESSAGES, which may hold "a:gpus=0,1;b:gpus=0;". */
void sc_read_gpu_message(ScJobDraft *draft, const char *text);
/* Sets the GPUs of each host in the job's allocation, from draft->gpu_ids. */
void sc_count_allocated_gpus(ScJobDraft *draft);
/* LSF shows the number of GPUs both in the combined -R and in the combined -gpu. This leaves it
 * only in the option in which the user gave it, so that a fix changes that option. */
void sc_separate_gpu_request(ScJobDraft *draft);
