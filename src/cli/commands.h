/* slotcalc's commands. Each returns its exit status, or SC_EXIT_TROUBLE with `error` set. */
#pragma once

#include "cli/options.h"
#include "read/submission/submission.h"

/* These load the cluster themselves, if they need it. */
int sc_command_check(ScOptions *options, GError **error);
int sc_command_queues(ScOptions *options, GError **error);
int sc_command_why(ScOptions *options, GError **error);
int sc_command_replay(ScOptions *options, GError **error);
int sc_command_snapshot(const ScOptions *options, GError **error);
/* Its status is 1 if it finds a warning or an error. */
int sc_command_check_config(ScOptions *options, GError **error);
/* LSF's hook. It returns 0, or the status that stops a submission. */
int sc_command_esub(const char *name);
int sc_command_esub_check(GError **error);
