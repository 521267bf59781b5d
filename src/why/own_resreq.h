/* Splits LSF's Combined requirement into the job's own -R and what was added to it. */
#pragma once

#include "cluster/cluster.h"
#include "request/job.h"

/* Returns a copy of `job` whose -R is only the user's own, and sets `added` to the rest of the
 * Combined requirement. If the two cannot be told apart, returns `job` and sets `added` to NULL. */
const ScJob *sc_job_with_own_resreq(ScArena *arena, const ScJob *job, const ScClusterState *state,
                                    const ScResreq **added);
