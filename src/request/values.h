/* Readers for the values of single options. Each fills its part of the request or adds a
 * diagnostic. It sets `error` only for a value past one of slotcalc's limits. */
#pragma once

#include "request/request.h"

typedef void ScValueReader(ScRequest *request, const ScSource *value, GError **error);

ScValueReader sc_read_task_range;   /* -n */
ScValueReader sc_read_run_limit;    /* -W and -We */
ScValueReader sc_read_other_time;   /* -c and -wt */
ScValueReader sc_read_memory_limit; /* -M */
ScValueReader sc_read_queues;       /* -q */
ScValueReader sc_read_hosts;        /* -m */
ScValueReader sc_read_gpu;          /* -gpu */
ScValueReader sc_read_job_name;     /* -J; in array.c */
