/* Reads the jobs that Grid Engine lists. */
#ifndef SC_SCHED_GRIDENGINE_JOBS_H
#define SC_SCHED_GRIDENGINE_JOBS_H

#include "sched/record.h"

/* Returns TRUE if the line belongs to a job. */
gboolean sc_read_qacct_line(ScForeignListing *in, const char *text);

#endif
