/* Changes what a job asks of its GPUs, in the option where the user wrote it. */
#pragma once

#include "eval/evaluation.h"

/* A field that is zero or NULL leaves that part of the request as it is. */
typedef struct {
    gint64 most;        /* no term asks for more GPUs than this */
    gint64 count;       /* every term asks for this many */
    ScMethod method;    /* what the count is for */
    const char *model;  /* the value of gmodel; "" leaves it out */
    const char *memory; /* the value of gmem */
    gint64 tile;        /* the tasks on each host */
} ScGpuEdit;

/* The reservation of GPUs that asks for most of them, after merging; NULL if there is none. */
const ScUse *sc_largest_gpu_use(const ScEvaluation *eval);
gint64 sc_gpu_use_count(const ScUse *use);
/* The changes (ScChange) that make `edit`; none if it changes nothing. */
ScList sc_gpu_changes(const ScEvaluation *eval, ScArena *arena, ScGpuEdit edit);
/* The change that writes out what the job's queue adds to its GPUs, so that the job keeps that in
 * another queue; none if the queue adds nothing. */
ScList sc_keep_queue_gpus(const ScEvaluation *eval, ScArena *arena);
