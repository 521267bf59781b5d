/* How the tasks of one term fit on one host, and how many slots they are charged there. */
#pragma once

#include "eval/evaluation.h"
#include "solver/problem.h"

/* The charge and the threads of one task. `tasks` is the most that the host's processor units
 * alone allow. */
ScTermFit sc_host_fit(ScEvaluation *eval, const ScHostSpec *spec, const ScSimple *simple);
