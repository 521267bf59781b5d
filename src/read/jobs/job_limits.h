/* Reads the run limit and the memory limit that LSF shows for a job. */
#pragma once

#include "read/jobs/draft.h"

/* Takes "720.0 min of hostA", "720.0/hostA" or "12:00:00". `text` may be NULL. */
void sc_draft_set_run_limit(ScJobDraft *draft, const char *text);
/* Takes "3.9 G" or "500 Mbytes". `text` may be NULL. */
void sc_draft_set_memory_limit(ScJobDraft *draft, const char *text);
/* Whether `text` is a heading of limits in a long listing, such as "CORELIMIT MEMLIMIT". */
gboolean sc_is_limit_heading(const char *text);
/* Takes each line of a long listing. Returns TRUE for such a heading and for the values under it.
 */
gboolean sc_read_limit_line(ScJobDraft *draft, const char *text);
