/* LSF shows the number of a job's GPUs both in the combined -R and in the combined -gpu. */
#pragma once

#include "base/arena.h"

/* The values of -R and -gpu, as requested and as combined. Each is NULL if bjobs does not show it.
 */
typedef struct {
    const char *resreq, *combined_resreq, *gpu, *combined_gpu;
} ScShownRequest;

/* Leaves the number only in the option in which the user gave it, so that a fix changes that one.
 */
void sc_separate_gpu_request(ScArena *arena, ScShownRequest *shown);
