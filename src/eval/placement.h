/* One plan on the cluster's hosts: its size there, what stops it, and what it can get now. */
#pragma once

#include "eval/evaluation.h"

/* `plan` has the size that the request alone gives, and at most one rusage choice in each term.
 * `caps` holds ScCap. */
void sc_place_plan(ScEvaluation *eval, ScPlan *plan, ScList caps);
