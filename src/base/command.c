/* Starts LSF's commands as child processes, collects their output, and stops them at a deadline. */
#include "base/command.h"

#include "base/error.h"
#include "base/stream.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60, MOST_SECONDS = 86400, CHUNK = 64 * 1024, EXIT_POLL_MS = 2 };
enum { OUT, ERR, STREAMS };

typedef struct {
    ScCommandRun *run;
    GPid pid;               /* 0 once it has ended */
    struct pollfd *streams; /* by OUT and ERR; a closed one is negative */
} Child;

static gboolean read_timeout(double *seconds, GError **error)
{
    const char *text = g_getenv("SLOTCALC_TIMEOUT");
    *seconds = DEFAULT_SECONDS;
    if (!text || !*text)
        return TRUE;
    char *rest = NULL;
    *seconds = g_ascii_strtod(text, &rest);
    return (!*rest && *seconds > 0 && *seconds <= MOST_SECONDS) ||
           sc_fail(error, SC_FAILURE_USAGE,
                   "SLOTCALC_TIMEOUT takes seconds, above 0 and up to %d, not \"%s\"", MOST_SECONDS,
                   text);
}

/* Leaves out variables such as LSB_BJOBS_FORMAT and LSF_LSHOSTS_FORMAT, which would change the
 * columns that the readers need. */
static char **plain_environment(void)
{
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if ((g_str_has_prefix(*name, "LSB_") || g_str_has_prefix(*name, "LSF_")) &&
            g_str_has_suffix(*name, "_FORMAT"))
            environment = g_environ_unsetenv(environment, *name);
    }
    return environment;
}

static void fail(const Child *child, const char *cause, const char *detail)
{
    g_autofree char *command = g_strjoinv(" ", (char **)child->run->argv);
    sc_fail(&child->run->error, SC_FAILURE_INPUT, "%s %s%s%s", command, cause, *detail ? ": " : "",
            detail);
}

/* Sites wrap LSF's commands in scripts. A process group lets the children of such a script be
 * killed with it. */
static void start_process_group(G_GNUC_UNUSED void *data)
{
    (void)setpgid(0, 0);
}

static void start(Child *child, char **environment)
{
    g_autoptr(GError) error = NULL;
    struct pollfd *streams = child->streams;
    streams[OUT] = streams[ERR] = (struct pollfd){.fd = -1, .events = POLLIN};
    if (g_spawn_async_with_pipes(NULL, (char **)child->run->argv, environment,
                                 G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                 start_process_group, NULL, &child->pid, NULL, &streams[OUT].fd,
                                 &streams[ERR].fd, &error))
        return;
    child->pid = 0;
    gboolean is_missing = g_error_matches(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT);
    fail(child, "could not be run",
         is_missing ? "the command is missing from PATH" : error->message);
}

static void close_stream(struct pollfd *stream)
{
    if (stream->fd >= 0)
        close(stream->fd);
    stream->fd = -1;
}

static void stop(Child *child, const char *cause, const char *detail)
{
    fail(child, cause, detail);
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    child->pid = 0;
    close_stream(&child->streams[OUT]);
    close_stream(&child->streams[ERR]);
}

static const char *first_stderr_line(Child *child)
{
    char *line = g_strchug(child->run->stderr_start);
    line[strcspn(line, "\r\n")] = '\0';
    return line;
}

static void store_output(Child *child, const char *bytes, gsize size)
{
    GString *output = child->run->output;
    if (!output) {
        if (!sc_write_all(child->run->descriptor, bytes, size))
            stop(child, "printed output that could not be stored", g_strerror(errno));
    } else if (memchr(bytes, '\0', size)) {
        stop(child, "printed something other than text", "");
    } else if (output->len + size > SC_MAX_FILE_BYTES) {
        stop(child, "printed more than slotcalc's limit of 256 MiB", "");
    } else {
        g_string_append_len(output, bytes, (gssize)size);
    }
}

static void receive(Child *child, int which)
{
    struct pollfd *stream = &child->streams[which];
    if (stream->fd < 0 || !stream->revents)
        return;
    char chunk[CHUNK];
    gssize got = read(stream->fd, chunk, sizeof chunk - 1);
    if (got == 0) {
        close_stream(stream);
    } else if (got < 0) {
        if (errno != EINTR)
            stop(child, "could not be read", g_strerror(errno));
    } else if (which == OUT) {
        store_output(child, chunk, (gsize)got);
    } else {
        chunk[got] = '\0';
        g_strlcat(child->run->stderr_start, chunk, sizeof child->run->stderr_start);
    }
}

static gboolean is_exiting(const Child *child)
{
    return child->pid && child->streams[OUT].fd < 0 && child->streams[ERR].fd < 0;
}

static void collect_exit_status(Child *child)
{
    int status = 0;
    pid_t ended = waitpid(child->pid, &status, WNOHANG);
    if (ended == 0)
        return;
    child->pid = 0;
    if (ended < 0) {
        fail(child, "left no exit status", g_strerror(errno));
    } else if (status != 0) {
        g_autofree char *cause =
            WIFEXITED(status) ? g_strdup_printf("failed with exit status %d", WEXITSTATUS(status))
                              : g_strdup_printf("was ended by signal %d", WTERMSIG(status));
        child->run->refused = WIFEXITED(status);
        fail(child, cause, first_stderr_line(child));
    }
}

static void wait_for_all(Child *children, struct pollfd *streams, gsize count, gint64 deadline)
{
    for (;;) {
        gboolean running = FALSE;
        gint64 wait_ms = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        for (gsize i = 0; i < count; i++) {
            if (is_exiting(&children[i]))
                collect_exit_status(&children[i]);
            running |= children[i].pid != 0;
            /* poll() cannot wait for a process to exit, so look again soon. */
            wait_ms = is_exiting(&children[i]) ? MIN(wait_ms, EXIT_POLL_MS) : wait_ms;
        }
        if (!running || wait_ms <= 0)
            return;
        if (poll(streams, count * STREAMS, (int)wait_ms) <= 0)
            continue;
        for (gsize i = 0; i < count; i++) {
            receive(&children[i], OUT);
            receive(&children[i], ERR);
        }
    }
}

gboolean sc_run_commands(ScCommandRun *runs, gsize count, GError **error)
{
    double seconds = 0;
    if (!read_timeout(&seconds, error))
        return FALSE;
    g_auto(GStrv) environment = plain_environment();
    g_autofree Child *children = g_new0(Child, count);
    g_autofree struct pollfd *streams = g_new0(struct pollfd, count * STREAMS);
    for (gsize i = 0; i < count; i++) {
        children[i] = (Child){.run = &runs[i], .streams = &streams[i * STREAMS]};
        start(&children[i], environment);
    }
    wait_for_all(children, streams, count,
                 g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC));
    g_autofree char *timed_out = g_strdup_printf("timed out after %g s", seconds);
    for (gsize i = 0; i < count; i++) {
        if (children[i].pid)
            stop(&children[i], timed_out, first_stderr_line(&children[i]));
    }
    return TRUE;
}
