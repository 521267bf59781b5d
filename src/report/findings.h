/* Writes what --check-config has found, as text or as JSON. */
#pragma once

#include "result/findings.h"

/* Each finding begins a line with "FILE:LINE: SEVERITY:", as a compiler's message does. */
void sc_report_findings(GString *out, const ScFindings *findings, gboolean explain, gboolean color);
/* Appends one JSON object and a newline. */
void sc_report_findings_json(GString *out, const ScFindings *findings);
