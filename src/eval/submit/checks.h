/* The checks that bsub makes of a whole request before it accepts it. */
#ifndef SC_EVAL_SUBMIT_CHECKS_H
#define SC_EVAL_SUBMIT_CHECKS_H

#include "eval/evaluation.h"

/* names.c: looks up the queue, the application, the hosts of -m and the resources of -R. */
void sc_resolve_names(ScEvaluation *eval, const char *queue);
/* Whether the cluster settles if `name` is a resource, so that no guess from its spelling is
 * needed. */
gboolean sc_resource_is_settled(const ScEvaluation *eval, const char *name);

/* Sets the result's effective requirement, or adds the reason why there is none. */
void sc_merge_requirements(ScEvaluation *eval);
/* Adds the reasons that hold for every alternative alike. */
void sc_admit(ScEvaluation *eval);
/* windows.c: holds, and queues that are shut for now. */
void sc_check_times(ScEvaluation *eval);

#endif
