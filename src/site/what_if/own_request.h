/* LSF shows a job with all that its queue has added. That part is taken out here, so that each
 * configuration can add its own. */
#pragma once

#include "cluster/cluster.h"
#include "request/job.h"

typedef struct {
    const ScQueueConfig *queue, *application; /* each may be NULL */
} ScConfigs;

typedef struct {
    const ScJob *job;        /* as it was probably submitted */
    gboolean limit_left_out; /* LSF shows a run or memory limit that may be the queue's */
    gboolean gpus_left_out;  /* the same for GPUs */
    gboolean keeps_merged;   /* the job's own -R cannot be told apart from what its queue added */
} ScOwnRequest;

/* `queue` may be NULL. */
ScConfigs sc_configs_of(const ScClusterState *state, const char *queue, const ScRequest *request);
/* `state` is the configuration under which LSF accepted the job. */
ScOwnRequest sc_own_request(ScArena *arena, const ScJob *job, const ScClusterState *state);
