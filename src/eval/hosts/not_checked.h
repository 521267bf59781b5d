/* What a job that fits was given the benefit of the doubt on. */
#ifndef SC_EVAL_HOSTS_NOT_CHECKED_H
#define SC_EVAL_HOSTS_NOT_CHECKED_H

#include "eval/hosts/problem_build.h"

/* Adds to the result's `not_checked`. */
void sc_note_unknowns(const ScProblemBuild *build);

#endif
