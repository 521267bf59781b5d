/* What slotcalc says about the hosts that a job could use. */
#pragma once

#include "eval/hosts/problem_build.h"

/* In shortage.c. Why the hosts cannot hold a job, even when they are idle and no limit applies. */
ScReason *sc_explain_shortage(const ScProblemBuild *build);

/* In not_checked.c. What is not known of the hosts that a job could use, and so could not be
 * checked. Adds to the result's `not_checked`. */
void sc_note_unknown_hosts(const ScProblemBuild *build);
/* Records that `reason` depends on the hosts, and on all that decides which of them the job can
 * use. */
void sc_rest_on_hosts(const ScProblemBuild *build, ScReason *reason);
