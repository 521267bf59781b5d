/* The commands that apply a fix to a job that has been submitted. */
#pragma once

#include "cluster/state.h"
#include "result/result.h"

/* Adds to each suggestion of `result` what else must change, so that the submitted job becomes the
 * one that was evaluated. Drops a suggestion that the cluster's bmod would refuse. Call it once. */
void sc_complete_job_fixes(ScResult *result, const ScClusterState *state);
/* Gives each suggestion of `result` its commands. `id` names the job, a whole array or some of its
 * elements, such as "12[1-40]"; it is NULL if the job's number is not known. */
void sc_add_job_commands(ScResult *result, const char *id);
