/* A job that asks for a total of GPUs. bsub counts GPUs only for each host or each task, so the
 * total is divided evenly among the fewest nodes on which the job can run. */
#pragma once

#include "sched/case.h"
#include "sched/translate.h"

/* What became of the total. */
typedef struct {
    gint64 count;      /* 0 if the job gives no total */
    ScRange nodes;     /* that it can be spread over */
    gint64 available;  /* the most GPUs that so many nodes have; SC_OPEN if it is not known */
    gboolean unproved; /* no even division can run, but an uneven one may */
    /* The even division, if the job is evaluated with only one GPU on each node; otherwise NULL. */
    const ScComponent *for_bsub;
} ScGpuTotal;

/* Replaces the totals in in->components. */
ScGpuTotal sc_divide_gpus(ScForeignCase *in, ScTarget target);
/* Puts the total into the result of the divided job, with the doubts that the division causes. */
void sc_restore_gpu_total(const ScForeignCase *in, ScGpuTotal total, ScResult *result);
