/* Work done in a child process, so that neither its crash nor its hanging can reach the caller. */
#ifndef SC_ESUB_SUBPROCESS_H
#define SC_ESUB_SUBPROCESS_H

#include <glib.h>
#include <sys/types.h>

typedef struct {
    pid_t child;
    int channel;
    char failure[128]; /* why nothing could be received */
} ScSubprocess;

/* Runs in the child, and reports with sc_subprocess_send on `channel`. */
typedef void ScSubprocessWork(int channel, const void *data);

/* From now on a fault of this process ends it with status 0, and a failed write is no signal. */
void sc_subprocess_shield_caller(void);

/* The child keeps none of the caller's streams, except stderr if asked. A failure to start shows in
 * sc_subprocess_receive. */
ScSubprocess sc_subprocess_start(ScSubprocessWork *work, const void *data, gboolean keeps_stderr);
/* Whether all `size` bytes came by `deadline`, a time of g_get_monotonic_time. */
gboolean sc_subprocess_receive(ScSubprocess *subprocess, void *record, gsize size, gint64 deadline);
/* Kills the child if it is still there, and does not wait: it may be stuck in the kernel. */
void sc_subprocess_end(ScSubprocess *subprocess);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScSubprocess, sc_subprocess_end)

/* Writes all of it, or sets errno. */
gboolean sc_subprocess_send(int descriptor, const void *record, gsize size);

#endif
