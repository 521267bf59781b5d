/* Why the hosts cannot hold a job, even when they are idle and no limit applies. */
#ifndef SC_EVAL_HOSTS_SHORTAGE_H
#define SC_EVAL_HOSTS_SHORTAGE_H

#include "eval/hosts/problem_build.h"

ScReason *sc_explain_shortage(const ScProblemBuild *build);

#endif
