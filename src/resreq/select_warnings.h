/* Warnings about select expressions that are valid, but probably not what their author meant. */
#ifndef SC_RESREQ_SELECT_WARNINGS_H
#define SC_RESREQ_SELECT_WARNINGS_H

#include "resreq/tree.h"

void sc_lint_select(const ScExpr *select, ScDiags *diags);
/* Warns if `name` looks like a mistyped name of a built-in resource. */
void sc_lint_name(const char *name, ScLocation location, ScDiags *diags);

#endif
