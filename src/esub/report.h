/* A finding of the esub hook, for the submitter and for the log. */
#ifndef SC_ESUB_REPORT_H
#define SC_ESUB_REPORT_H

#include "result/result.h"

/* At most eight lines on a result that has a reason. `remark` and `help` may be NULL. */
void sc_report_hook_message(GString *out, const ScResult *result, const char *remark,
                            const char *help);
/* One JSON object of under 8 KiB. `spared` says why the job is not to be blocked, or is NULL. */
void sc_report_hook_finding(GString *out, const ScResult *result, const char *user,
                            const char *mode, const char *spared);
/* A line of the log. `finding`, from the above, and `failure` may each be NULL. */
void sc_report_hook_log_line(GString *out, const char *action, const char *finding,
                             const char *failure);

#endif
