/* Reads the jobs that Slurm lists. */
#ifndef SC_SCHED_SLURM_JOBS_H
#define SC_SCHED_SLURM_JOBS_H

#include "sched/record.h"

extern const ScForeignJobFormat sc_slurm_job_format;

/* Each returns TRUE if the line belongs to a job. */
gboolean sc_read_squeue_line(ScForeignListing *in, const char *text);
gboolean sc_read_scontrol_line(ScForeignListing *in, const char *text);
/* Whether the request `job` could have led to the number of nodes that the record shows. */
gboolean sc_slurm_nodes_agree(const ScForeignRecord *record, const ScForeign *job);

#endif
