/* The running jobs that hold the slots which another job waits for. */
#ifndef SC_CLI_RUNNING_JOBS_H
#define SC_CLI_RUNNING_JOBS_H

#include "cli/options.h"

gboolean sc_job_holds_slots(const ScJob *job);
/* Adds `job` to the list (ScRunningJob) if it holds slots and a report has room to name it. */
void sc_running_jobs_add(ScArena *arena, ScList *running_jobs, const ScJob *job);
/* If the job waits for slots, names the user's running jobs in `result`. They come from bjobs with
 * --live, and otherwise from the saved output. */
void sc_running_jobs_look_up(const ScOptions *options, ScResult *result);

#endif
