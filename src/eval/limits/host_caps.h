/* Caps on each host, such as HJOB_LIMIT or a Limit section with PER_HOST. */
#pragma once

#include "eval/hosts/problem_build.h"

/* The problem with its hosts lowered to `count` caps (ScCap). Adds the caps that take any room away
 * to `binding`, unless that is NULL. */
ScProblem sc_apply_host_caps(ScArena *arena, const ScProblemBuild *build, void *const *caps,
                             guint count, ScList *binding);
/* Why the job has no placement in `capped`, which is the problem under `cap` alone. */
ScReason *sc_explain_host_cap(const ScProblemBuild *build, const ScCap *cap,
                              const ScProblem *capped);
/* The hosts that the job could use. */
const ScHostSet *sc_usable_hosts(const ScProblemBuild *build);
/* Alike limits on different hosts are folded, and applied as one cap. This gives the caps (ScCap)
 * of up to `most` of those limits, namely those on `usable` hosts. */
ScList sc_cap_members(ScArena *arena, const ScHostSet *usable, const ScCap *cap, guint most);
