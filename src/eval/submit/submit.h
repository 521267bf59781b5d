/* What bsub does with a request before it accepts the job, in the order of the steps. */
#pragma once

#include "eval/evaluation.h"

/* In names.c. Looks up the queue, the application and the hosts of -m. */
void sc_resolve_names(ScEvaluation *eval);

/* In resource_names.c. Looks up the resources of -R. */
void sc_check_resource_names(ScEvaluation *eval);
/* LSF defines its built-in resources, those of GPUs and a few others by itself. */
gboolean sc_lsf_defines_resource(const char *name);
/* Whether lsf.conf names a daemon that can add resources, such as License Scheduler. */
gboolean sc_has_resource_daemon(const ScClusterState *state);
/* Whether the cluster's files say if `name` is a resource, so that its spelling does not matter. */
gboolean sc_cluster_decides_name(const ScEvaluation *eval, const char *name);

/* In requirement.c. The job's -R merged with the RES_REQ of its application and its queue, and the
 * bounds that the queue sets on rusage. Sets the result's effective requirement, or adds the reason
 * why there is none. */
void sc_merge_requirements(ScEvaluation *eval);

/* In task_count.c. How many tasks each alternative of -R has, and each of its terms. Adds a plan to
 * the result for each alternative that agrees with -n. If none does, adds an error.
 */
void sc_plan_tasks(ScEvaluation *eval);
/* The sum of the counts that are written before a branch's terms. */
gint64 sc_branch_counted(const ScBranch *branch);

/* In checks.c. The checks that bsub makes of a whole request before it accepts the job. */
void sc_check_submission(ScEvaluation *eval);

/* In windows.c. What keeps a job waiting whatever its size: a hold, or a queue that starts no jobs
 * for now. */
void sc_check_windows(ScEvaluation *eval);
