/* Forks a child that cannot harm its parent, and reads its answers from a pipe. */
#include "esub/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_FREE = STDERR_FILENO + 1, INHERITED_BELOW = 1024, MS = 1000 };

static void exit_quietly(G_GNUC_UNUSED int signal_number)
{
    _exit(0);
}

static void handle_crashes(void (*handler)(int))
{
    static const int crashes[] = {SIGSEGV, SIGBUS,  SIGABRT, SIGFPE,
                                  SIGILL,  SIGTRAP, SIGSYS,  SIGXCPU};
    for (gsize i = 0; i < G_N_ELEMENTS(crashes); i++)
        (void)signal(crashes[i], handler);
}

void sc_subprocess_protect_caller(void)
{
    handle_crashes(exit_quietly);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    /* If SIGCHLD were ignored, another process could get the id of a child before that is killed.
     */
    (void)signal(SIGCHLD, SIG_DFL);
}

/* Kernels before 5.9, such as that of RHEL 8, do not have close_range. */
static void close_between(int first, int last)
{
#ifdef SYS_close_range
    if (first <= last && syscall(SYS_close_range, first, last, 0) == 0)
        return;
#endif
    for (int descriptor = first; descriptor <= last; descriptor++)
        close(descriptor);
}

/* A program that reads bsub's output waits until every process has closed it, so the child must not
 * keep it open. */
static void close_inherited_files(int channel, gboolean keeps_stderr)
{
    close_between(0, keeps_stderr ? STDERR_FILENO - 1 : STDERR_FILENO);
    close_between(FIRST_FREE, channel - 1);
    close_between(channel + 1, MAX(channel, INHERITED_BELOW - 1));
    /* These take the numbers 0 to 2, so that no file opened later is mistaken for a standard
     * stream. */
    for (int taken = 0; taken < (keeps_stderr ? STDERR_FILENO : FIRST_FREE); taken++)
        (void)open("/dev/null", O_RDWR);
}

static void prepare_child(void)
{
    handle_crashes(SIG_DFL);
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* No core file is to be left in the submitter's directory. */
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* If a standard stream was closed, a new pipe gets its number. This moves the pipe to a higher one.
 */
static int above_streams(int descriptor)
{
    if (descriptor >= FIRST_FREE)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD, FIRST_FREE);
    close(descriptor);
    return moved;
}

ScSubprocess sc_subprocess_start(ScSubprocessWork *work, const void *data, gboolean keeps_stderr)
{
    ScSubprocess subprocess = {.child = -1, .channel = -1};
    int ends[2] = {-1, -1};
    if (pipe(ends) == 0) {
        subprocess.channel = above_streams(ends[0]);
        ends[1] = above_streams(ends[1]);
    }
    if (subprocess.channel >= 0 && ends[1] >= 0)
        subprocess.child = fork();
    if (subprocess.child == 0) {
        prepare_child();
        close_inherited_files(ends[1], keeps_stderr);
        work(ends[1], data);
        _exit(0);
    }
    if (subprocess.child < 0)
        g_snprintf(subprocess.failure, sizeof subprocess.failure, "could not start: %s",
                   strerror(errno));
    if (ends[1] >= 0)
        close(ends[1]);
    return subprocess;
}

/* The pipe closes a moment before the child's exit status is available. */
static void describe_exit(ScSubprocess *subprocess)
{
    const int most_ms = 500;
    int status = 0;
    for (int waited = 0; waited < most_ms && subprocess->child > 0; waited++) {
        if (waitpid(subprocess->child, &status, WNOHANG) != 0)
            subprocess->child = -1;
        else
            g_usleep(MS);
    }
    if (WIFSIGNALED(status))
        g_snprintf(subprocess->failure, sizeof subprocess->failure, "died of signal %d (%s)",
                   WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        g_strlcpy(subprocess->failure, "ended without an answer", sizeof subprocess->failure);
}

gboolean sc_subprocess_receive(ScSubprocess *subprocess, void *record, gsize size, gint64 deadline)
{
    for (gsize got = 0; got < size && !*subprocess->failure;) {
        struct pollfd input = {.fd = subprocess->channel, .events = POLLIN};
        gint64 left_ms = (deadline - g_get_monotonic_time()) / MS;
        int ready = poll(&input, 1, (int)CLAMP(left_ms, 0, G_MAXINT));
        gssize more = ready > 0 ? read(subprocess->channel, (char *)record + got, size - got) : -1;
        if (more > 0)
            got += (gsize)more;
        else if (ready == 0)
            g_strlcpy(subprocess->failure, "passed the timeout", sizeof subprocess->failure);
        else if (more == 0 || errno != EINTR)
            describe_exit(subprocess);
    }
    return !*subprocess->failure;
}

void sc_subprocess_end(ScSubprocess *subprocess)
{
    if (subprocess->child > 0)
        kill(subprocess->child, SIGKILL);
    if (subprocess->channel >= 0)
        close(subprocess->channel);
    subprocess->child = subprocess->channel = -1;
}
