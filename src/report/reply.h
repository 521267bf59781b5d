/* Writes the answer that a helpdesk can send unchanged to a user who is no expert. */
#pragma once

#include "result/result.h"

/* Writes the answer for one job. `with_owner` names the job's user, for a text about several. */
void sc_report_reply(GString *out, const ScResult *result, gboolean with_owner);
/* The same with the job's number left out, so that it is equal for jobs that are alike. */
char *sc_reply_without_number(const ScResult *result, gboolean with_owner);
/* Whether `diag` is about what slotcalc has read, and so is left out of the answer. */
gboolean sc_reply_leaves_out(const ScDiag *diag);
