/* Judges one request under the present and the proposed configuration. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

enum { SC_PRESENT, SC_PROPOSED, SC_CONFIGURATIONS };

/* What a limit bounds, and so what a histogram can show. */
typedef enum { SC_BY_SLOTS, SC_BY_TASKS, SC_BY_RUN_TIME, SC_SIZE_KINDS } ScSizeKind;

typedef struct {
    double amount; /* INFINITY if there is no limit */
    const char *name, *location;
} ScBound;

/* What is kept of a result. */
typedef struct {
    ScVerdict verdict; /* "waits" if the job is stopped only for the moment */
    gboolean certain;
    /* Of the reason that stops the job. They are NULL if none does; the last two may be anyway. */
    const char *code, *message, *limit, *location;
    ScBound bounds[SC_SIZE_KINDS]; /* the tightest; the amount is NAN if it is not known */
    ScBound default_run_limit;     /* in minutes */
} ScOutcome;

typedef struct {
    ScOutcome under[SC_CONFIGURATIONS];
    const char *queue;       /* may be NULL */
    gint64 slots, tasks;     /* the least that the job needs; 0 if not known */
    gint64 run_minutes;      /* the job's own -W, or 0 */
    gboolean limit_left_out; /* LSF shows a run or memory limit that may be the queue's */
    gboolean keeps_merged;   /* the job's own -R cannot be told apart from what its queue added */
} ScOutcomes;

/* The outcomes live in `arena`. Fails as sc_evaluate_bsub does. */
const ScOutcomes *sc_compare_job(ScArena *arena, const ScJob *job,
                                 const ScCluster *const clusters[SC_CONFIGURATIONS],
                                 const ScContext contexts[SC_CONFIGURATIONS], GError **error);
