/* Each command returns its exit status, or SC_EXIT_TROUBLE with `error` set. */
#ifndef SC_CLI_COMMANDS_H
#define SC_CLI_COMMANDS_H

#include "cli/options.h"
#include "read/submission/submission.h"

int sc_command_check(const ScOptions *options, GError **error);
int sc_command_pack(const ScOptions *options, const char *path, const ScSubmission *submission,
                    GError **error);
/* The cluster is not yet loaded for these two, and `options` lacks the command's own name. */
int sc_command_why(ScOptions *options, GError **error);
int sc_command_snapshot(const ScOptions *options, GError **error);
/* LSF's hook. Its status is 0 or the one that stops a submission, and it never fails. */
int sc_command_esub(void);
int sc_command_esub_check(GError **error);
extern const char sc_esub_usage[];

#endif
