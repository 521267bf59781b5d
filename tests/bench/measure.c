/* Runs commands in turn, and takes the median time and the peak memory of each. */
#include "measure.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int by_size(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_size);
    return values[count / 2];
}

/* The alarm only has to interrupt wait4. */
static void on_alarm(G_GNUC_UNUSED int number)
{
}

static double run(Command *command, const posix_spawn_file_actions_t *streams,
                  unsigned most_seconds)
{
    pid_t child = 0;
    int status = 0;
    struct rusage usage = {0};
    alarm(most_seconds);
    double start = seconds_now();
    if (posix_spawn(&child, command->argv[0], streams, NULL, (char **)command->argv,
                    (char **)command->environment) != 0)
        g_error("could not start %s", command->argv[0]);
    command->too_slow = wait4(child, &status, 0, &usage) != child;
    double seconds = seconds_now() - start;
    alarm(0);
    if (command->too_slow) {
        kill(child, SIGKILL);
        wait4(child, &status, 0, &usage);
    } else if (!WIFEXITED(status) || WEXITSTATUS(status) != command->status) {
        command->failed = TRUE;
    }
    command->megabytes = MAX(command->megabytes, (double)usage.ru_maxrss / 1024);
    return seconds;
}

void measure(Command *commands, int count, int rounds, unsigned most_seconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    double *times = g_malloc_n((gsize)count, sizeof(double) * (gsize)rounds);
    double end = seconds_now() + most_seconds / 4.0;
    int done = 0;
    do {
        for (int i = 0; i < count; i++)
            times[i * rounds + done] = run(&commands[i], &streams, most_seconds);
    } while (++done < rounds && seconds_now() < end);
    for (int i = 0; i < count; i++)
        commands[i].seconds = median(times + (gsize)i * (gsize)rounds, done);
    g_free(times);
    posix_spawn_file_actions_destroy(&streams);
}
