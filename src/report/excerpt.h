/* Quotes the user's own text, underlines the part that is wrong, and shows the correction. */
#pragma once

#include "report/page.h"

/* If the location has no source, only the hint is written. `hint` may be NULL. */
void sc_excerpt_location(ScPage *page, ScLocation location, const char *hint);
/* Writes the lines below a diagnostic's message: the quoted text, the hint and the fix. */
void sc_excerpt_diag(ScPage *page, const ScDiag *diag);
