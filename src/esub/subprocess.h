/* Doing work in a child process, so that the caller goes on even if the work crashes or hangs. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    pid_t child;
    int channel;
    char failure[128]; /* why nothing could be received */
} ScSubprocess;

/* Runs in the child, and writes its answers to `channel`. */
typedef void ScSubprocessWork(int channel, const void *data);

/* After this call, a crash ends this process with status 0, and a failed write raises no signal. */
void sc_subprocess_protect_caller(void);

/* The child keeps none of the caller's open files, except stderr if asked. If it cannot be started,
 * sc_subprocess_receive fails. */
ScSubprocess sc_subprocess_start(ScSubprocessWork *work, const void *data, gboolean keeps_stderr);
/* Whether all `size` bytes came by `deadline`, a time of g_get_monotonic_time. */
gboolean sc_subprocess_receive(ScSubprocess *subprocess, void *record, gsize size, gint64 deadline);
/* Kills the child if it is still there, and does not wait: it may be stuck in the kernel. */
void sc_subprocess_end(ScSubprocess *subprocess);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScSubprocess, sc_subprocess_end)
