/* Reads a whole submission to a scheduler other than LSF: options, script and environment. */
#pragma once

#include "read/submission/submission.h"
#include "sched/foreign.h"

/* Each fills and finalizes a new `request`. FALSE if a file is unreadable or past a limit. */

/* `words` (ScSource) are those after the scheduler's command. `shown` is the text of the script, or
 * NULL to look for it through `submission`, which is NULL where no file may be opened. */
gboolean sc_read_foreign_words(ScRequest *request, const ScScheduler *scheduler, ScList words,
                               const char *shown, const ScSubmission *submission, GError **error);
gboolean sc_read_foreign_file(ScRequest *request, const ScScheduler *scheduler,
                              const ScFileText *file, const char *name,
                              const ScSubmission *submission, GError **error);
