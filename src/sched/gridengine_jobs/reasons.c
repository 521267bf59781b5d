#include "sched/gridengine_jobs/reasons.h"

#include "read/words.h"
#include "sched/gridengine/readers.h"

/* The first row whose words are in a line explains it. */
// clang-format off
static const ScGridReason reasons[] = {
    {"error reason", SC_GRID_IN_ERROR, "the job could not be started, for the cause in this line",
     "correct the cause, and then run \"qmod -cj\" with the job's number"},
    {"in error state", SC_GRID_IN_ERROR, "Grid Engine does not try the job again by itself", NULL},
    {"in hold state", SC_GRID_HELD, "the job is held",
     "\"qrls\" with the job's number releases a hold of your own"},
    {"job dependencies", SC_GRID_HELD, "it waits for the jobs in its -hold_jid to end", NULL},
    {"execution time not reached", SC_GRID_HELD, "the start time in its -a has not come", NULL},
    {"max_aj_instances", SC_GRID_HELD,
     "as many tasks of this array run as -tc or the cluster allows", NULL},
    {"task concurrency", SC_GRID_HELD, "as many tasks of this array run as -tc allows", NULL},
    {"because of user limitations", SC_GRID_HELD,
     "as many of the user's jobs run as the cluster allows", NULL},
    {"exceeds limit", SC_GRID_QUOTA, "a resource quota does not allow it now",
     "\"qquota\" shows how much of it is in use, and \"qconf -srqs\" shows its size"},
    {"All queues dropped", SC_GRID_NO_NEWS, "every queue is busy or out of service", NULL},
    {"because it is full", SC_GRID_FULL, "all slots of this queue on this host are in use", NULL},
    {"because it is overloaded", SC_GRID_FULL, "the load on this host is too high for now", NULL},
    {"because it is disabled", SC_GRID_CLOSED,
     "an administrator or a calendar has disabled this queue on this host", NULL},
    {"temporarily not available", SC_GRID_CLOSED,
     "this host does not answer, or the queue is suspended or has an error there", NULL},
    {"offers only gc:", SC_GRID_USED_UP, "the cluster has too little of this resource free", NULL},
    {"offers only hc:", SC_GRID_USED_UP, "this host has too little of this resource free", NULL},
    {"offers only qc:", SC_GRID_USED_UP, "this queue has too little of this resource free", NULL},
    {"exclusive resource", SC_GRID_USED_UP,
     "the job needs this host for itself, or another job has it for itself", NULL},
    {"because it only offers", SC_GRID_TOO_FEW,
     "the parallel environment has too few free slots for this job; Grid Engine says the same "
     "whether they are in use or do not exist", NULL},
    {"offers only", SC_GRID_NOT_THERE, "this queue or host has less than the job asks for", NULL},
    {"because of cluster queue", SC_GRID_NOT_THERE, "this queue does not allow what -l asks for", NULL},
    {"job requests unknown resource", SC_GRID_NOT_THERE, "this queue or host does not have the resource", NULL},
    {"hard queue list", SC_GRID_NOT_THERE, "the job's -q leaves this queue out", NULL},
    {"not in PE list", SC_GRID_NOT_THERE, "this queue does not have the parallel environment", NULL},
    {"'forced' resource", SC_GRID_NOT_THERE,
     "this queue or host takes only jobs that ask for the resource with -l", NULL},
    {"no permission", SC_GRID_NOT_THERE, "the job's user or project may not use this", NULL},
    {"no messages available", SC_GRID_NO_NEWS, "Grid Engine has given no reason", NULL},
    {"information is turned off", SC_GRID_NO_NEWS, "this cluster does not record reasons",
     "\"qalter -w p\" with the job's number shows them"},
    {"", SC_GRID_UNKNOWN_REASON, NULL, NULL},
};
// clang-format on

const ScGridReason *sc_grid_reason(const char *text)
{
    const ScGridReason *row = reasons;
    while (!strstr(text, row->words))
        row++;
    return row;
}

gboolean sc_grid_is_reason(const char *text)
{
    static const char *const openings[] = {
        "(-l ",    "(no request)", "cannot run ", "queue instance ",
        "has no ", "does not ",    "job dropped", NULL};
    return sc_grid_reason(text)->meaning || sc_starts_with_any(text, openings);
}

gboolean sc_grid_reason_is_of_job(const char *text)
{
    return sc_grid_reason(text)->kind < SC_GRID_FULL;
}

ScExplainedReason sc_grid_explain_reason(const ScPendingReason *reason)
{
    const ScGridReason *known = sc_grid_reason(reason->text);
    return (ScExplainedReason){reason, known->meaning, known->advice, FALSE};
}

/* After "Unable to run job: warning:", qsub accepts the job all the same. */
const char *sc_qsub_refusal(const char *text)
{
    const char *cause = sc_after_prefix(text, "Unable to run job: ");
    return cause && *cause && !sc_after_prefix(cause, "warning") ? cause : NULL;
}
