/* Hosts that are kept for some jobs: host partitions and guaranteed pools. */
#pragma once

#include "eval/hosts/problem_build.h"

/* Says which of the job's hosts may be kept from it in ways that slotcalc does not work out. `idle`
 * is the problem under all limits. */
void sc_note_kept_hosts(const ScProblemBuild *build, const ScProblem *idle);
