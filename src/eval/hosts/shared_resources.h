/* The resources that a cluster defines for itself, such as licences. An amount that hosts share is
 * a cap on the whole job, and an amount that one host has is room on that host. */
#pragma once

#include "eval/hosts/problem_build.h"

/* The amount that some hosts share, and the reason to give if the job needs more than that. */
typedef struct {
    ScJobCap job_cap;
    const ScReason *reason;
} ScSharedBound;

/* ScSharedBound: for each shared resource that the job reserves, when no other job runs. */
ScList sc_shared_bounds(const ScProblemBuild *build, const ScProblem *problem);

/* An instance that several of the job's hosts may share. */
typedef struct {
    const ScInstance *instance;
    ScPool classes; /* those that are in the instance */
} ScSharedPool;

/* ScSharedPool: those of `resource`, which has `index` in the problem. Empty if the job reserves it
 * only once, because then the room on its first host decides. */
ScList sc_shared_pools(const ScProblemBuild *build, const ScResource *resource, int index);
/* Figures that are amounts of `resource`. */
ScFigures sc_shared_figures(const ScResource *resource, double need, double have);
/* Fills in the result's `reservations` from its plans. */
void sc_summarise_reservations(ScEvaluation *eval);

/* In shared_use.c. Lowers `problem` to what other jobs have left of these resources. If the job
 * must then wait, adds the reasons to `plan`. `idle` is the problem when no other job runs. */
void sc_apply_shared_use(const ScProblemBuild *build, ScPlan *plan, const ScProblem *idle,
                         ScProblem *problem);
