/* Checks many requests in one run: the lines of a pack, or the scripts of --each. Only one request
 * is in memory at a time. */
#pragma once

#include "cli/options.h"
#include "read/submission/submission.h"

/* Each returns its exit status, or SC_EXIT_TROUBLE with `error` set. */
int sc_command_pack(const ScOptions *options, const char *path, const ScSubmission *submission,
                    GError **error);
int sc_command_each(const ScOptions *options, const ScSubmission *submission, GError **error);

/* Adds a note to `request`, which is not from --each, if its command is given a second script. */
void sc_note_second_script(const ScOptions *options, ScRequest *request);
