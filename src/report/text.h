/* Writes a result for people: the verdict, the calculation, the reasons and the suggested fixes. */
#pragma once

#include "report/page.h"
#include "result/result.h"

void sc_report_text(GString *out, const ScResult *result, gboolean color);

/* Writes only the verdict, the errors and the warnings, for one of many requests. */
void sc_report_brief(ScPage *page, const ScResult *result);
/* Writes the name of `verdict` in its colour, and a colon. */
void sc_report_verdict(ScPage *page, ScVerdict verdict);
/* The sentence that follows the verdict in a report. */
const char *sc_report_answer(const ScPage *page, const ScResult *result);
/* Writes `title` and a paragraph for each string of `items`, unless there are none. */
void sc_report_list(ScPage *page, const char *title, ScList items);
