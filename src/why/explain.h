/* The verdict on a job that has been submitted. */
#ifndef SC_WHY_EXPLAIN_H
#define SC_WHY_EXPLAIN_H

#include "eval/evaluate.h"

/* A running job, as far as it explains why another waits. */
typedef struct {
    const char *id, *queue;
    gint64 slots;
} ScRunningJob;

enum { SC_MOST_RUNNING_JOBS = 8 }; /* that a report names */

gboolean sc_waits_for_slots(const ScResult *result);
/* Adds a note that names `holders` (ScRunningJob), if the job waits for a limit on slots. */
void sc_name_holders(ScResult *result, ScList holders);

gboolean sc_job_has_started(const ScJob *job);
/* 0 when the text does not show them. */
gint64 sc_job_slots(const ScJob *job);

/* `holders` (ScRunningJob) are the running jobs of the same user. Fails as sc_evaluate does. */
ScResult *sc_explain(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                     ScList holders, GError **error);

/* Judges a started job as if it were new. The result has a reason that blocks it, or one of the
 * code "audit-slots", exactly where slotcalc and LSF disagree. */
ScResult *sc_audit(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                   GError **error);

#endif
