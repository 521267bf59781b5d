/* What the grammar cannot see: items that do not go together, and text that parses but is probably
 * not what was meant. None of it depends on -n or on a cluster. */
#ifndef SC_RESREQ_CHECK_H
#define SC_RESREQ_CHECK_H

#include "resreq/tree.h"

/* For each string as written. */
void sc_resreq_check_string(const ScResreq *resreq, ScDiags *diags);
/* For the requirement once several -R are joined. */
void sc_resreq_check_whole(const ScResreq *resreq, ScDiags *diags);

/* lint.c: the slips in one select expression, and in one resource's name. */
void sc_lint_select(const ScExpr *select, ScDiags *diags);
void sc_lint_name(const char *name, ScLocation location, ScDiags *diags);

#endif
