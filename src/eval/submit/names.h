/* The names in a request against those that the cluster has. */
#ifndef SC_EVAL_SUBMIT_NAMES_H
#define SC_EVAL_SUBMIT_NAMES_H

#include "eval/evaluation.h"

/* Looks up the queue, the application, the hosts of -m and the resources of -R. */
void sc_resolve_names(ScEvaluation *eval);
/* Whether the cluster's files say if `name` is a resource, so that its spelling does not matter. */
gboolean sc_cluster_decides_name(const ScEvaluation *eval, const char *name);

#endif
