/* The evaluation of one request to another scheduler, and the rules that each scheduler adds to it.
 * sched/verdict has the table of those rules. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"
#include "sched/change.h"
#include "sched/foreign.h"

typedef struct {
    ScArena *arena; /* lives as long as the result */
    const ScForeign *job;
    const ScCluster *cluster;
    ScContext context;
    ScList components;  /* ScComponent: the job's own, unless the cluster's rules change them */
    ScList for_bsub;    /* ScComponent: for the nearest bsub options, if not `components` */
    ScList assumptions; /* ScStatement */
    ScList left_out;    /* strings: what bsub has no option for */
    const char *queue;  /* the one of `queues_to_try` that the job is being tried in, or NULL */
    ScReason *obstacle; /* found before the evaluation, or NULL */
    gboolean stops_in_all_queues; /* what stops the job in this queue stops it in the others too */
    const void *findings;         /* what the scheduler's `prepare` leaves for its `complete` */
} ScForeignCase;

typedef struct {
    const char *option;
    const char *loss; /* the sentence that says what a job gives up without it */
} ScOptionalOption;

/* Another way to lay out the same tasks on hosts. */
typedef struct {
    ScForeignChange change;
    gboolean leaves_one_host; /* the job's own way keeps it on one host, and this one does not */
} ScOtherLayout;

/* What a fix may change, besides the job's ScAdjustable numbers. Each may be NULL. */
typedef struct {
    ScAdjustable run_time;     /* the option that takes hours:minutes:seconds; it has no count */
    const char *queue;         /* the option that names a queue */
    const char *service_class; /* the option that chooses another set of limits */
    ScList (*classes)(ScArena *arena, const ScCluster *cluster); /* its values, as strings */
    const ScOptionalOption *optional; /* those that may be left out; ends with an empty one */
    ScList (*layouts)(ScArena *arena, const ScForeign *job,
                      const ScCluster *cluster); /* ScOtherLayout */
} ScFixOptions;

/* A function is NULL if the scheduler has no such rule. */
typedef struct {
    const ScScheduler *scheduler;
    const char *host_sizes; /* the sentence that says how to supply the sizes of its hosts */
    ScKinds kinds;          /* SC_KIND bits: the records that its readers make */
    /* Makes the usual records of hosts, queues and limits from those. See sched/derive.h. */
    void (*describe_cluster)(ScCluster *cluster);
    gboolean queues_lack_limits; /* only `prepare` and `conclude` know the limits of its queues */
    /* The names of the queues that the job may go to. It is evaluated in each, with a new case and
     * so with `prepare` and `complete`, and gets the best of the results. */
    ScList (*queues_to_try)(const ScForeignCase *in);
    /* Applies the cluster's rules to the request, before it is translated for bsub. */
    void (*prepare)(ScForeignCase *in);
    /* Adds to the result, if the cluster is not LSF's. */
    void (*complete)(ScForeignCase *in, ScResult *result);
    /* Comes last: adds what the queue has against the job, and decides whether it is refused. */
    void (*conclude)(ScForeignCase *in, ScResult *result);
    /* How long a job that asks for no run time can run in the queue of the case; 0 if not known. */
    gint64 (*default_minutes)(const ScForeignCase *in);
    /* What the value of `option` must be a multiple of. */
    gint64 (*step)(const ScForeign *job, const ScCluster *cluster, const char *option);
    /* Add to the result of a job that has started, and of one that is pending. */
    void (*explain_started)(ScResult *result);
    void (*explain_pending)(ScResult *result, const ScCluster *cluster);
    /* Explains how a job has ended. Returns what it could ask for next time, the best first: lists
     * of ScForeignChange, of which the first that can run is offered. */
    ScList (*explain_end)(ScResult *result, const ScCluster *cluster);
    /* What one of its pending reasons means. */
    ScExplainedReason (*explain_reason)(const ScPendingReason *reason);
    ScFixOptions fix_options;
} ScForeignRules;
