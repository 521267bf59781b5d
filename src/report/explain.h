/* The part of a report that --explain adds: the rules and facts behind the verdict. */
#pragma once

#include "result/result.h"

void sc_report_explanation(GString *out, const ScResult *result, gboolean color);
