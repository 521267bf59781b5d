/* The hosts as they are now: some are down, closed or in use. That can delay a job, but never stop
 * it for good. */
#pragma once

#include "eval/hosts/problem_build.h"

/* Whether figures of what is in use, taken at `output_time`, are new enough to count. If they are
 * not, adds `sentence` to what was not checked. */
gboolean sc_usage_is_fresh(ScEvaluation *eval, gint64 output_time, const char *sentence);
/* How old such figures are. */
const ScStatement *sc_usage_age(ScEvaluation *eval, gint64 output_time);
/* Takes the hosts that start no jobs now, and the slots in use, out of `problem`. FALSE if there
 * are none. It may divide the host classes of both, as sc_keep_free_slots does. */
gboolean sc_keep_available_hosts(ScProblemBuild *build, ScProblem *problem);
/* Why a job waits that can be placed in the problem `idle`, but not on the hosts as they are. */
ScReason *sc_explain_host_wait(const ScProblemBuild *build, const ScProblem *idle);
/* A GPU that has a job can be shared only if that job allows it, which not every listing shows.
 * Lowers `problem` to the other GPUs if those are enough, and otherwise records a caveat. */
void sc_keep_surely_free_gpus(const ScProblemBuild *build, ScProblem *problem);
