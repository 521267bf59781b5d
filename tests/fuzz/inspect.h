/* What must hold of all that slotcalc prints. Each aborts if it does not. */
#pragma once

#include "result/result.h"

/* Valid UTF-8, with no control character but the newline. */
void inspect_text(const char *text);
/* The same, and one JSON object on one line. */
void inspect_json(const char *text);
/* Both of those, on each form of report. */
void inspect_result(const ScResult *result);
