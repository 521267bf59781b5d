/* What other jobs hold of a job's caps at present. It can delay a job, but never bar it. */
#ifndef SC_EVAL_LIMITS_USAGE_H
#define SC_EVAL_LIMITS_USAGE_H

#include "eval/hosts/problem_build.h"

/* Whether figures stamped then still count. If not, says that `what` was not checked. */
gboolean sc_usage_is_fresh(ScEvaluation *eval, gint64 stamp, const char *what);

/* Lowers the tallies of `problem`, which must be solvable, to what is left of `caps` (ScCap). If
 * the job must then wait, adds the reasons to `plan`. */
void sc_apply_usage(const ScProblemBuild *build, ScPlan *plan, ScList caps, ScProblem *problem);

/* Whether any of `caps` is known to be partly used. */
gboolean sc_caps_are_used(ScList caps);

#endif
