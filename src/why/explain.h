/* The verdict on a job that has been submitted to LSF. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

/* A running job, which may hold the slots that another job waits for. */
typedef struct {
    const char *id, *queue;
    gint64 slots, gpus; /* the GPUs are 0 unless bjobs shows some */
} ScRunningJob;

enum { SC_MOST_RUNNING_JOBS = 8 }; /* that a report names */

/* Whether it waits for a limit on slots or on GPUs. */
gboolean sc_waits_for_own_jobs(const ScResult *result);
/* Adds a note that names those of `all` (ScRunningJob) that use such a limit, if the job waits for
 * one. */
void sc_name_running_jobs(ScResult *result, ScList all);
/* `running` (ScRunningJob) are the jobs of the same user. Fails as sc_evaluate_bsub does. */
ScResult *sc_explain(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                     ScList running, GError **error);
/* Evaluates a job that has started as if it were new. Where slotcalc and LSF disagree, the result
 * has a reason that stops the job, or one with the code "audit-slots". */
ScResult *sc_audit(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                   GError **error);
