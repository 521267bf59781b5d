/* The esub hook's log, which has one JSON object on each line. */
#pragma once

#include "result/result.h"

/* Appends what was found about a job, as a JSON object of under 8 KiB. `spared` says why the job is
 * not to be blocked, or is NULL. */
void sc_hook_log_finding(GString *out, const ScResult *result, const char *user, const char *mode,
                         const char *spared);
/* Appends a line of the log. `finding`, from the function above, and `failure` may be empty. */
void sc_hook_log_line(GString *out, const char *action, const char *finding, const char *failure);
/* Adds the line to a file, or to syslog if `path` is empty. Returns an errno value, or 0. */
int sc_hook_log_write(const char *path, GString *line, gboolean is_failure);
