/* Finds the pending reasons of LSF in a text. */
#ifndef SC_READ_JOBS_REASONS_H
#define SC_READ_JOBS_REASONS_H

#include "read/jobs/draft.h"

/* Adds the reasons in `text`. With `named_hosts`, a reason may end in host names, not a count. */
void sc_draft_add_reasons(ScJobDraft *draft, const char *text, gboolean named_hosts);
gboolean sc_looks_like_pending_reason(const char *text);
/* If a sentence quotes a reason about a limit, returns that reason. Free it with g_free. */
char *sc_quoted_pending_reason(const char *text);

#endif
