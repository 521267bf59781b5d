/* Joins sections or -R options that were written separately into one requirement. */
#pragma once

#include "resreq/tree.h"

/* Adds the sections of `more` to `simple`, so that both hold. Both must be fresh from the parser:
 * their nodes are changed and shared. Sets `error` if the rusage choices multiply past a limit. */
void sc_simple_absorb(ScArena *arena, ScSimple *simple, const ScSimple *more, ScDiags *diags,
                      GError **error);

/* Joins several -R options (ScResreq), and reports errors for what bsub cannot join. `sources`
 * holds the ScSource of each. */
ScResreq *sc_resreq_join(ScArena *arena, ScList options, ScList sources, ScDiags *diags,
                         GError **error);
