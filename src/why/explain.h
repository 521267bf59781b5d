/* The verdict on a job that has been submitted to LSF. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

/* A running job, which may hold the slots that another job waits for. */
typedef struct {
    const char *id, *queue;
    gint64 slots;
} ScRunningJob;

enum { SC_MOST_RUNNING_JOBS = 8 }; /* that a report names */

gboolean sc_waits_for_slots(const ScResult *result);
/* Adds a note that names `running` (ScRunningJob), if the job waits for a limit on slots. */
void sc_name_running_jobs(ScResult *result, ScList running);
/* `running` (ScRunningJob) are the jobs of the same user. Fails as sc_evaluate_bsub does. */
ScResult *sc_explain(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                     ScList running, GError **error);
/* Evaluates a job that has started as if it were new. Where slotcalc and LSF disagree, the result
 * has a reason that stops the job, or one with the code "audit-slots". */
ScResult *sc_audit(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                   GError **error);
