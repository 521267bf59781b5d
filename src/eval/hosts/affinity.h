/* How the tasks of one term fit on one host, and how many slots they are charged there. */
#ifndef SC_EVAL_HOSTS_AFFINITY_H
#define SC_EVAL_HOSTS_AFFINITY_H

#include "eval/evaluation.h"
#include "solver/problem.h"

/* The charge and the threads of one task. `tasks` is the most that the host's processor units
 * alone allow. */
ScFit sc_host_fit(ScEvaluation *eval, const ScHostSpec *spec, const ScSimple *simple);

#endif
