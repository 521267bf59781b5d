/* The commands that apply a fix to a job that has been submitted. */
#pragma once

#include "result/result.h"

/* Gives each suggestion of `result` its command. `id` names the job, a whole array or some of its
 * elements, such as "12[1-40]"; it is NULL if the job's number is not known. */
void sc_add_job_commands(ScResult *result, const char *id);
