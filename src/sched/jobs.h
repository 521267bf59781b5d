/* Jobs of Slurm and Grid Engine in a ticket: scontrol show job, squeue, qacct -j, and bare sbatch
 * or qsub lines and scripts. */
#ifndef SC_SCHED_JOBS_H
#define SC_SCHED_JOBS_H

#include "read/jobs/draft.h"

typedef struct ScForeignJobs ScForeignJobs;

/* Takes over a draft whose request is settled. */
typedef void ScDraftTaker(void *data, ScJobDraft *draft);

ScForeignJobs *sc_foreign_jobs_new(ScDraftTaker *take, void *data);
/* Whether the line, trimmed and unquoted, belongs to such a job and to nothing else. */
gboolean sc_foreign_jobs_read(ScForeignJobs *in, const char *text);
/* The prefix of directives that belong to no job so far, or NULL. */
const char *sc_foreign_jobs_loose_prefix(const ScForeignJobs *in);
/* Hands over the last job and frees the reader. Bare submissions count only if `alone`. */
void sc_foreign_jobs_finish(ScForeignJobs *in, gboolean alone);

#endif
