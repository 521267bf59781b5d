/* The time and memory of whole processes. */
#pragma once

#include <glib.h>

typedef struct {
    const char *const *argv;
    const char *const *environment;
    int status;       /* that it must exit with */
    double seconds;   /* the median, from start to exit */
    double megabytes; /* the peak resident size */
} Command;

/* Runs the commands in turn, `rounds` times, so that all meet the same load on the machine. */
void measure(Command *commands, int count, int rounds);
double median(double *values, int count);
double seconds_now(void);
