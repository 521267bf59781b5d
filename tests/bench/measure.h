/* The time and memory of whole processes. */
#pragma once

#include <glib.h>

typedef struct {
    const char *const *argv;
    const char *const *environment;
    int status;        /* that it must exit with */
    double seconds;    /* the median, from start to exit */
    double megabytes;  /* the peak resident size */
    gboolean failed;   /* it ended with another status */
    gboolean too_slow; /* it was stopped, so the two figures are lower bounds */
} Command;

/* Runs the commands in turn, up to `rounds` times, so that all meet the same load on the machine.
 * A run is stopped after `most_seconds`, and no round begins after a quarter of that time. */
void measure(Command *commands, int count, int rounds, unsigned most_seconds);
double median(double *values, int count);
double seconds_now(void);
