/* Which jobs want GPUs, and which queues and hosts have them. */
#pragma once

#include "eval/evaluation.h"

/* Whether the job reserves GPUs in any form, or selects hosts by their GPUs. */
gboolean sc_is_gpu_job(const ScEvaluation *eval);
/* The GPUs (ScGpuGroup) that are known on `hosts`, which is NULL for all hosts. */
ScList sc_gpus_on(const ScEvaluation *eval, const ScHostSet *hosts);

/* The hosts that have GPUs, those that have none, and the rest. The first of several alike hosts
 * stands for them all. */
typedef struct {
    ScHostSet *with, *without, *unknown;
} ScGpuHosts;

ScGpuHosts sc_gpu_hosts(ScArena *arena, const ScClusterState *state);
/* Whether `queue` is meant only for jobs with GPUs. */
gboolean sc_queue_is_for_gpus(ScArena *arena, const ScClusterState *state,
                              const ScQueueConfig *queue);
/* Whether a job may be sent to `queue`: a job with GPUs only to a queue that has some, and any
 * other job only to a queue that is not meant for GPU jobs. */
gboolean sc_queue_suits_gpus(const ScEvaluation *eval, const ScGpuHosts *hosts,
                             const ScQueueConfig *queue);
