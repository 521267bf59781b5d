/* Writes the suggested fixes of a result, so that each can be pasted into a shell. */
#pragma once

#include "report/page.h"
#include "result/result.h"

void sc_report_suggestions(ScPage *page, const ScResult *result);
