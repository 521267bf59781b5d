/* A result for programs. The names are a contract: add to them, change none. */
#ifndef SC_REPORT_JSON_H
#define SC_REPORT_JSON_H

#include "result/result.h"

/* Appends one JSON object and a newline. */
void sc_report_json(GString *out, const ScResult *result);

/* Appends the bare value at `path`, such as "slots.min" or "reasons.0.code", and a newline. A null
 * or absent value gives an empty line. FALSE if no result could have that path. */
gboolean sc_report_field(GString *out, const ScResult *result, const char *path, GError **error);

#endif
