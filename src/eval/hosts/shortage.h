/* Why the hosts cannot hold a job even when they are idle and no limit applies. */
#ifndef SC_EVAL_HOSTS_SHORTAGE_H
#define SC_EVAL_HOSTS_SHORTAGE_H

#include "eval/hosts/problem_build.h"

ScReason *sc_explain_hosts(const ScProblemBuild *build);

/* The tasks that some host must take for a part to be placed, at least 1. */
gint64 sc_term_fullest(const ScProblemTerm *part);

#endif
