/* Preloaded by the tests of the hook, as a search for fixes that never ends. The child that checks
 * the job stops once it has sent a message without a fix, and the parent's time then runs out at
 * once. With $MOCK_CRASH, the child dies there instead. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The child makes this file when it stops. */
static const char stopped[] = "stopped";

static int lacks_fix(const char *bytes, size_t size)
{
    static const char line[] = "for more, run the same command";
    for (size_t at = 0; at + strlen(line) <= size; at++) {
        if (strncmp(bytes + at, line, strlen(line)) == 0)
            return 1;
    }
    return 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ssize_t write(int descriptor, const void *bytes, size_t size)
{
    ssize_t written = syscall(SYS_write, descriptor, bytes, size);
    if (descriptor == STDERR_FILENO || !lacks_fix(bytes, size))
        return written;
    if (getenv("MOCK_CRASH"))
        (void)raise(SIGKILL);
    close(creat(stopped, 0600));
    for (;;)
        pause();
}

/* The hook waits for one pipe at a time. */
int poll(struct pollfd *files, nfds_t count, int timeout_ms)
{
    (void)count;
    for (int waited = 0; waited <= timeout_ms; waited++) {
        int has_stopped = access(stopped, F_OK) == 0;
        fd_set inputs = {0};
        FD_SET(files->fd, &inputs);
        int ready = select(files->fd + 1, &inputs, NULL, NULL, &(struct timeval){.tv_usec = 1000});
        if (ready != 0)
            return ready;
        if (has_stopped)
            return unlink(stopped);
    }
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
