/* Runs commands in turn, and takes the median time and the peak memory of each. */
#include "measure.h"

#include <fcntl.h>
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

static double run(Command *command, const posix_spawn_file_actions_t *streams)
{
    pid_t child = 0;
    int status = 0;
    struct rusage usage = {0};
    double start = seconds_now();
    if (posix_spawn(&child, command->argv[0], streams, NULL, (char **)command->argv,
                    (char **)command->environment) != 0 ||
        wait4(child, &status, 0, &usage) != child || !WIFEXITED(status) ||
        WEXITSTATUS(status) != command->status)
        g_error("%s did not exit with %d", g_strjoinv(" ", (char **)command->argv),
                command->status);
    double seconds = seconds_now() - start;
    command->megabytes = MAX(command->megabytes, (double)usage.ru_maxrss / 1024);
    return seconds;
}

void measure(Command *commands, int count, int rounds)
{
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    double *times = g_malloc_n((gsize)count, sizeof(double) * (gsize)rounds);
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < count; i++)
            times[i * rounds + round] = run(&commands[i], &streams);
    }
    for (int i = 0; i < count; i++)
        commands[i].seconds = median(times + (gsize)i * (gsize)rounds, rounds);
    g_free(times);
    posix_spawn_file_actions_destroy(&streams);
}
