/* Reads a whole submission: the arguments, the files they name, the script and the environment.
 * This is where a request is found to be for bsub or for another scheduler. */
#pragma once

#include "read/submission/submission.h"

/* Each returns a finalized request, or NULL if a file is unreadable or input is past a limit. */

/* `arguments` end in NULL. They are those after the word bsub, or they begin with another
 * scheduler's command. */
ScRequest *sc_read_arguments(const char *const *arguments, const ScSubmission *submission,
                             GError **error);
/* Reads `script`, one of many, as "bsub OPTIONS < name" would. `options` end in NULL. */
ScRequest *sc_read_script(const char *const *options, const ScFileText *script, const char *name,
                          const ScSubmission *submission, GError **error);
/* Reads one line of a pack. Returns NULL without an error for a blank line or a comment. */
ScRequest *sc_read_pack_line(const char *line, const char *file, gint64 number,
                             const ScSubmission *submission, GError **error);

/* Whether `path` is a text file of at most 1 MiB with directives for any scheduler. */
gboolean sc_is_job_script(const char *path);
