/* Writes a result for people: the verdict, the calculation, the reasons and the suggested fixes. */
#pragma once

#include "result/result.h"

void sc_report_text(GString *out, const ScResult *result, gboolean color);

/* Writes only the verdict and diagnostics, for one of many requests. Its assumptions are added to
 * `assumptions` (a set of strings that it owns), to be said once at the end. */
void sc_report_brief(GString *out, const ScResult *result, gboolean color, GPtrArray *assumptions);
/* Writes the summary after many requests. `counts` is indexed by verdict. */
void sc_report_totals(GString *out, const gint64 *counts, gint64 failures,
                      const GPtrArray *assumptions);
