/* Caps on each host, such as HJOB_LIMIT or a Limit section with PER_HOST. */
#pragma once

#include "eval/hosts/problem_build.h"

/* The problem with its hosts lowered to `caps` (ScCap). Adds the caps that take any room away to
 * `binding`. */
ScProblem sc_apply_host_caps(const ScProblemBuild *build, ScList caps, ScList *binding);
/* Why the job has no placement in `capped`, which is the problem under `cap` alone. */
ScReason *sc_explain_host_cap(const ScProblemBuild *build, const ScCap *cap,
                              const ScProblem *capped);
/* Alike limits on different hosts are applied as one cap. This gives the caps (ScCap) of up to
 * `most` of those limits, namely those on hosts that the job could use. Any other cap gives itself.
 */
ScList sc_cap_members(const ScProblemBuild *build, const ScCap *cap, guint most);
