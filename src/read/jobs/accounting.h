/* Reads the records of lsb.acct, LSF's log of finished jobs. */
#pragma once

#include "read/jobs/matcher.h"

/* Whether the line begins as any record of LSF's logs does: with a type such as "JOB_FINISH". */
gboolean sc_is_log_record(const char *line);
/* The first JOB_FINISH record that begins anywhere in `text`, or NULL. */
const char *sc_find_finish_record(const char *text);
/* Delivers the job of each JOB_FINISH record, or notes an error if the record is damaged. Records
 * of other types are ignored. */
void sc_accounting_read(ScJobMatcher *matcher, const char *line);
