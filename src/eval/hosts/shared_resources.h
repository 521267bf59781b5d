/* A resource that hosts share, such as licences, is a cap on the whole job. */
#pragma once

#include "eval/hosts/problem_build.h"

/* The amount that some hosts share, and the reason to give if the job needs more than that. */
typedef struct {
    ScJobCap job_cap;
    const ScReason *reason;
} ScSharedBound;

/* ScSharedBound: for each shared resource that the job reserves, when no other job runs. */
ScList sc_shared_bounds(const ScProblemBuild *build, const ScProblem *problem);
