/* Each command returns its exit status, or SC_EXIT_TROUBLE with `error` set. */
#ifndef SC_CLI_COMMANDS_H
#define SC_CLI_COMMANDS_H

#include "cli/options.h"
#include "read/submission.h"

int sc_command_check(const ScOptions *options, GError **error);
int sc_command_pack(const ScOptions *options, const char *path, const ScSubmission *submission,
                    GError **error);

#endif
