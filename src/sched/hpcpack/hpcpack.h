/* What HPC Pack's readers share. */
#pragma once

#include "sched/foreign.h"

extern const ScScheduler sc_hpc_pack;

void sc_hpc_pack_interpret(ScForeign *job);

/* Whether `text` is XML whose first element is a Job. */
gboolean sc_job_xml_is(const char *text);
/* Adds the job's attributes as options of component 0, and the tasks' as further components. */
void sc_job_xml_read(ScForeign *job, const char *text, const char *name);
