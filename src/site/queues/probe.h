/* A probe is a made-up job that is evaluated in one queue, to find out whether it can run there. */
#pragma once

#include "eval/evaluation.h"

typedef enum {
    SC_SPAN_OF_QUEUE,      /* the job gives no span */
    SC_SPAN_ANY,           /* it cancels the queue's span */
    SC_SPAN_ONE_HOST,      /* all tasks are on one host */
    SC_SPAN_SOME_TOGETHER, /* `span_count` tasks are on one host, and the rest are anywhere */
    SC_SPAN_HOSTS,         /* the tasks are divided among `span_count` hosts */
} ScProbeSpan;

/* The jobs that have been evaluated in full, so that none is evaluated twice. */
typedef struct {
    ScArena *arena;         /* owns them */
    GHashTable *by_options; /* from a text to an ScEvaluation */
} ScProbeResults;

/* The job leaves out the option for each number that is 0. */
typedef struct {
    const ScInput *input; /* its request has the options that the user gave */
    const char *queue;
    const ScProbeResults *results;
    gint64 tasks;
    gboolean interactive;
    ScProbeSpan span;
    gint64 span_count;
    gint64 memory_mb, gpus; /* for each host, unless one of the next two is set */
    gboolean memory_for_task, gpus_for_task;
    gint64 run_minutes, memory_limit_mb;
    gboolean same_memory; /* rusage and -M both get the greater of their numbers, or else 1 */
} ScProbe;

/* The evaluation belongs to the probe's `results`. NULL if bsub could not read the job's options.
 */
ScEvaluation *sc_probe_evaluate(const ScProbe *probe);
/* `eval` may be NULL. */
gboolean sc_probe_runs(const ScEvaluation *eval);

/* The values to try for one number of a probe. */
typedef struct {
    gint64 least, most;
    gint64 step; /* the values are `least` and every so many after it; 0 is taken as 1 */
    ScList only; /* gint64: if it is not empty, the values are just those of it from `least` on */
} ScProbeValues;

/* `number` points into `probe`. Sets it to the largest of `values` with which the job can run,
 * given that smaller ones are easier. Returns a value above that, with which the job cannot run:
 * `values.least` if none can, and SC_OPEN if all can. */
gint64 sc_probe_raise(ScProbe *probe, gint64 *number, ScProbeValues values);
