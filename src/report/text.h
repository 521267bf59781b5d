/* A result for people: the answer, then the arithmetic, then the way out. */
#ifndef SC_REPORT_TEXT_H
#define SC_REPORT_TEXT_H

#include "result/result.h"

void sc_report_text(GString *out, const ScResult *result, gboolean color);

/* For one of many requests: its answer and its diagnostics only. What it assumes is added to
 * `assumptions` (a set of strings that it owns), to be said once at the end. */
void sc_report_brief(GString *out, const ScResult *result, gboolean color, GPtrArray *assumptions);
/* `counts` is by verdict. */
void sc_report_totals(GString *out, const gint64 *counts, gint64 failures,
                      const GPtrArray *assumptions);

#endif
