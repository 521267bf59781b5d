/* The slots that other jobs use. The hosts of one class may differ in them, since that matters only
 * for whether the job can start now. */
#pragma once

#include "eval/hosts/problem_build.h"

/* Whether a job is running on any host that this job could use. */
gboolean sc_has_slots_in_use(const ScProblemBuild *build);
/* Divides each host class of `problem` by the slots that are free, and lowers the parts to those.
 * `build` gets the same classes, and loses its `bounds`. FALSE if no host was lowered. */
gboolean sc_keep_free_slots(ScProblemBuild *build, ScProblem *problem);
