/* A small random cluster with GPUs, and jobs for it that often need a fix. */
#pragma once

#include "trial.h"

#include "request/request.h"

enum { GPU_SITE_QUEUES = 4 }; /* q0 to q3; only q1 and q2 are meant for jobs with GPUs */

/* The default and the maximum of a queue's RUNLIMIT in minutes, and of its MEMLIMIT in MB. */
typedef struct {
    double minutes[2], mb[2];
} QueueLimits;

/* Replaces the trial's cluster with such a one, and fills in `limits` for each queue. */
void gpu_site_load(Trial *trial, QueueLimits *limits);
/* Options of bsub, joined by commas. */
const char *gpu_site_options(ScArena *arena, GRand *rand);
/* `words` are options, each with its value. The request is freed with the trial. */
const ScRequest *gpu_site_request(const Trial *trial, ScList words);
