/* The user's own text, with an underline and a correction. */
#ifndef SC_REPORT_EXCERPT_H
#define SC_REPORT_EXCERPT_H

#include "base/diag.h"
#include "report/page.h"

/* Writes nothing but the hint for a spot that has no source. `hint` may be NULL. */
void sc_excerpt_location(ScPage *page, ScLocation location, const char *hint);
/* All of a diagnostic below its first line. */
void sc_excerpt_diag(ScPage *page, const ScDiag *diag);

#endif
