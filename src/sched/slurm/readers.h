/* The readers of Slurm's output. */
#pragma once

#include "read/commands/command_reader.h"
#include "sched/derive.h"
#include "sched/record.h"

/* Its kinds of record. It may use the numbers 0 to 7. */
#define SC_SLURM_KINDS ((ScKinds)0xff << SC_FIRST_NON_LSF_KIND)
#define SC_REC_FAIRSHARE SC_FOREIGN_KIND(0) /* sshare -l: Account User LevelFS */

/* In commands.c. The reader of Slurm's sshare -l, for the table in
 * load/readers.c. */
ScOutputTest sc_starts_sshare;
ScOutputReader sc_read_sshare;

/* In jobs.c. Reads the jobs that Slurm lists. */
extern const ScForeignJobFormat sc_slurm_job_format;

/* Continues the latest record if it is about the job `id`, and otherwise starts a new one. With
 * `may_go_back`, a held record can be continued too, as when scontrol follows squeue. */
void sc_slurm_open_record(ScForeignListing *in, const char *id, gboolean may_go_back);
/* Each returns TRUE if the line belongs to a job. The first is in squeue.c. */
gboolean sc_read_squeue_line(ScForeignListing *in, const char *text);
gboolean sc_read_scontrol_line(ScForeignListing *in, const char *text);
/* Whether the request `job` could have led to the number of nodes that the record shows. */
gboolean sc_slurm_nodes_agree(const ScForeignRecord *record, const ScForeign *job);
