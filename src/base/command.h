/* Running LSF's commands. They are found on PATH and run without a shell and without input.
 * $SLOTCALC_TIMEOUT limits their time, in seconds. */
#pragma once

#include <glib.h>

typedef struct {
    const char *const *argv;
    GString *output; /* receives standard output; if NULL, `descriptor` does */
    int descriptor;
    GError *error;    /* names the command and the cause, if it failed; the caller frees it */
    gboolean refused; /* it failed by its exit status, as a command does that lacks an option */
    char stderr_start[256]; /* after a failure, the first line that it printed on stderr */
} ScCommandRun;

/* Runs all the commands at the same time. FALSE only if $SLOTCALC_TIMEOUT is invalid. */
gboolean sc_run_commands(ScCommandRun *runs, gsize count, GError **error);
