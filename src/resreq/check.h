/* What the grammar cannot see: items that do not go together, and text that parses but is probably
 * not what was meant. None of it depends on -n or on a cluster. */
#ifndef SC_RESREQ_CHECK_H
#define SC_RESREQ_CHECK_H

#include "resreq/tree.h"

/* For each string as written. */
void sc_resreq_check_string(const ScResreq *resreq, ScDiags *diags);
/* For the requirement once several -R are joined. */
void sc_resreq_check_whole(const ScResreq *resreq, ScDiags *diags);

#endif
