/* What varies from one evaluation to the next, apart from the request and the cluster. */
#pragma once

#include "cluster/members.h"
#include "cluster/state.h"
#include "request/job.h"
#include "solver/problem.h"

typedef struct {
    ScUser user;
    gint64 time;        /* Unix time */
    gboolean submitted; /* LSF has accepted the job; usage of any age is taken as from its time */
    const ScJob *job;   /* as LSF shows it; NULL before submission. A fix varies its request. */
    gboolean as_new;    /* `job` is submitted again, so the site's rules apply to it */
    gboolean merged;    /* the job's -R and `added` hold the queue's and the application's */
    const ScResreq *added;       /* what LSF has added to the job's own -R; may be NULL */
    gboolean charges_allocation; /* the job's output shows that LSB_ENABLE_HPC_ALLOCATION is on */
    gboolean foreign_rules;      /* the job is another scheduler's: LSF's settings do not apply */
    gboolean counts_threads;     /* that scheduler probably counts each thread as a core */
    gboolean without_fixes;      /* no suggestions are wanted, which saves time */
    gboolean hides_memory_limit; /* the job has a -M, which was left out of the request */
    ScList limits;               /* ScLimit: those that are known for this job alone */
    const ScHostSet *allowed_hosts; /* those that its own scheduler lets it use, in place of -m */
    /* If set, this replaces LSF's rules for how many tasks of a term a host with `slots` takes, and
     * what they are charged. It is called with `fit_data`. */
    ScTermFit (*fit_host)(void *data, guint term, const ScHostSpec *spec, gint64 slots);
    void *fit_data;
    ScWork *work; /* done for this answer so far; if it is NULL, sc_judge_bsub begins a count */
} ScContext;
