/* Reads the GPUs that a started job got, from bjobs -l. */
#pragma once

#include "read/jobs/draft.h"

/* Reads a line under GPU_ALLOCATION. Returns FALSE if it is no part of that table. */
gboolean sc_read_gpu_row(ScJobDraft *draft, const char *text);
/* Reads a line under EXTERNAL MESSAGES, which may hold "a:gpus=0,1;b:gpus=0;". */
void sc_read_gpu_message(ScJobDraft *draft, const char *text);
