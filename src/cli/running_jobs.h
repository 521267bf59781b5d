/* The running jobs that hold the slots which another job waits for. */
#ifndef SC_CLI_RUNNING_JOBS_H
#define SC_CLI_RUNNING_JOBS_H

#include "cli/options.h"
#include "request/job.h"

gboolean sc_job_holds_slots(const ScJob *job);
/* Adds `job` to `holders` (ScRunningJob) if it holds slots, keeping no more than a report can name.
 */
void sc_holders_add(ScArena *arena, ScList *holders, const ScJob *job);
/* Names them in the result of a check, from bjobs under --live and else from the saved output. */
void sc_holders_look_up(const ScOptions *options, ScResult *result);

#endif
