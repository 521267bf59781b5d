/* Checks that need the whole tree: items that cannot be used together, and valid text that is
 * probably a mistake. None of them depends on -n or on a cluster. */
#pragma once

#include "resreq/tree.h"

/* For each string as written. */
void sc_resreq_check_string(const ScResreq *resreq, ScDiags *diags);
/* For the requirement once several -R are joined. */
void sc_resreq_check_whole(const ScResreq *resreq, ScDiags *diags);
