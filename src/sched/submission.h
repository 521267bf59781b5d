/* A whole submission to Slurm, Grid Engine or HPC Pack. */
#ifndef SC_SCHED_SUBMISSION_H
#define SC_SCHED_SUBMISSION_H

#include "read/submission/submission.h"
#include "sched/foreign.h"

/* The scheduler whose command `words` begins with, or NULL. `*length` is that command's words. */
const ScScheduler *sc_scheduler_named(const char *const *words, guint *length);
/* The scheduler that a script or a job's XML is for; NULL if it is LSF, or none. */
const ScScheduler *sc_scheduler_of_text(const char *text);

/* Each settles `request`, which must be new. FALSE if a file is unreadable or input is past a
 * limit.
 */

/* `words` (ScSource) are those after the scheduler's command. `shown` is the text of the script, or
 * NULL to look for it through `submission`, which is NULL where no file may be opened. */
gboolean sc_read_foreign_words(ScRequest *request, const ScScheduler *scheduler, ScList words,
                               const char *shown, const ScSubmission *submission, GError **error);
gboolean sc_read_foreign_file(ScRequest *request, const ScScheduler *scheduler,
                              const ScFileText *file, const char *name,
                              const ScSubmission *submission, GError **error);

#endif
