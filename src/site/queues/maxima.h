/* The largest jobs that one user can run in one queue. No figure is read from a limit: each is
 * found by evaluating jobs, so it always agrees with the check of such a job. */
#pragma once

#include "eval/evaluation.h"

typedef enum {
    SC_MOST_SLOTS,
    SC_MOST_HOST_SLOTS,
    SC_MOST_HOST_MEMORY,
    SC_MOST_GPUS,
    SC_MOST_HOST_GPUS,
    SC_MOST_RUN_TIME,
    SC_MOST_MEMORY_LIMIT,
    SC_MAXIMA
} ScMaximumKind;

/* Why a job cannot run. `limit` and `source` may be NULL. */
typedef struct {
    ScCode code;
    const char *message, *limit, *source;
    gboolean certain;
    ScList assumptions; /* strings: why it is not certain */
} ScObstacle;

typedef struct {
    double amount;              /* a count, MB or minutes; NAN if no bound is known */
    ScList job, larger_job;     /* bsub's words: a job of that size if any, and one above it */
    const ScObstacle *obstacle; /* of the larger job; NULL if no bound is known */
    ScList caveats;             /* strings: what may yet stop the job of that size */
} ScMaximum;

static inline gboolean sc_maximum_is_certain(const ScMaximum *most)
{
    return most->obstacle && most->obstacle->certain && !most->caveats.length;
}

/* What a job gets if it does not ask. */
typedef struct {
    double amount;      /* NAN if it is not known */
    const char *source; /* may be NULL */
} ScQueueDefault;

typedef struct {
    const char *queue;
    const ScObstacle *unusable; /* NULL if the user can run some job; only then is the rest known */
    ScMaximum most[SC_MAXIMA];
    ScQueueDefault tasks, run_minutes, memory_limit_mb;
    const ScObstacle *plain_job; /* why a job without options cannot run; mostly NULL */
    ScList notes;                /* strings: why jobs wait, apart from other jobs */
    ScList not_checked;          /* strings */
} ScQueueMaxima;

/* The request of `input` has options for all the jobs, such as -P, but no -n, -R or -gpu.
 * NULL if bsub could not read the name of the queue. If the work of its context is spent
 * afterwards, the answer must not be used. */
const ScQueueMaxima *sc_queue_maxima(ScArena *arena, const ScInput *input, const char *queue);
