/* Finds which of the limits of a job's QOS and associations count. */
#pragma once

#include "sched/slurm_limits/cells.h"
#include "sched/slurm_limits/policy.h"

typedef enum {
    SC_BOUND_JOB,         /* the most of a resource for one job */
    SC_BOUND_SHARED,      /* the most of a resource for several jobs together */
    SC_BOUND_NODE,        /* the most of a resource on each node */
    SC_BOUND_LEAST,       /* the least of a resource for one job */
    SC_BOUND_CPU_MINUTES, /* CPUs x time limit */
    SC_BOUND_TIME,
    SC_BOUND_RUNNING,   /* jobs that run at once */
    SC_BOUND_SUBMITTED, /* jobs that run or pend */
} ScBoundKind;

typedef struct {
    ScLimit limit;
    ScBoundKind kind;
    const ScTres *tres;         /* NULL for a limit on time or on jobs */
    const char *pending_reason; /* a pattern for the reasons of jobs that wait for it, or NULL */
    const ScRecord *record;
    gboolean denies; /* sbatch refuses a job that breaks it */
    ScList doubts;   /* ScStatement: what must be true for it to count */
    /* If it may not count at all, and so must stop no job: the condition on which it does. */
    const ScStatement *only_if;
} ScBound;

/* ScBound. Adds to `unknown` the ScPolicyLevels that may have limits which were not seen. */
ScList sc_find_bounds(ScArena *arena, const ScPolicies *policies, ScList *unknown);
