/* The canonical text of a requirement. Parsing it gives the same tree again. */
#pragma once

#include "resreq/tree.h"

const char *sc_resreq_text(ScArena *arena, const ScResreq *resreq);
const char *sc_simple_text(ScArena *arena, const ScSimple *simple);
/* With its name and brackets; "" if the section is absent. */
const char *sc_section_text(ScArena *arena, const ScSimple *simple, ScSection section);
const char *sc_expr_text(ScArena *arena, const ScExpr *expr);
