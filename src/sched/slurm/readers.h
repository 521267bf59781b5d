/* The readers of Slurm's output. */
#pragma once

#include "read/commands/command_reader.h"
#include "sched/derive.h"
#include "sched/record.h"

/* Its kinds of record. It may use the numbers 0 to 7. */
#define SC_SLURM_KINDS ((ScKinds)0xff << SC_FIRST_NON_LSF_KIND)
#define SC_REC_FAIRSHARE SC_FOREIGN_KIND(0) /* sshare -l: Account User LevelFS */
#define SC_REC_QOS SC_FOREIGN_KIND(1)       /* sacctmgr show qos -P */

/* In commands.c. The readers of Slurm's sshare -l and sacctmgr show qos -P, for the table in
 * load/readers.c. */
ScOutputTest sc_starts_sshare, sc_starts_sacctmgr_qos;
ScOutputReader sc_read_sshare, sc_read_sacctmgr_qos;

/* In jobs.c. Reads the jobs that Slurm lists. */
extern const ScForeignJobFormat sc_slurm_job_format;

/* Each returns TRUE if the line belongs to a job. */
gboolean sc_read_squeue_line(ScForeignListing *in, const char *text);
gboolean sc_read_scontrol_line(ScForeignListing *in, const char *text);
/* Whether the request `job` could have led to the number of nodes that the record shows. */
gboolean sc_slurm_nodes_agree(const ScForeignRecord *record, const ScForeign *job);
