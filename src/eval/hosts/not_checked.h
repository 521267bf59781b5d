/* What is not known of the hosts that a job could use, and so could not be checked. */
#ifndef SC_EVAL_HOSTS_NOT_CHECKED_H
#define SC_EVAL_HOSTS_NOT_CHECKED_H

#include "eval/hosts/problem_build.h"

/* Adds to the result's `not_checked`. */
void sc_note_unknown_hosts(const ScProblemBuild *build);

#endif
