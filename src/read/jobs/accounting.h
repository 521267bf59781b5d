/* Reads the records of lsb.acct, LSF's log of finished jobs. */
#pragma once

#include "read/jobs/matcher.h"

/* Whether the line begins as any record of LSF's logs does: with a type such as "JOB_FINISH". */
gboolean sc_is_log_record(const char *line);
/* Delivers the job of a JOB_FINISH record, or notes an error if the record is damaged. Records of
 * other types are ignored. */
void sc_accounting_read(ScJobMatcher *matcher, const char *line);
