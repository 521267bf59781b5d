/* Writes a result as JSON. Other programs rely on the keys: add new ones, but do not change any. */
#pragma once

#include "result/result.h"

#include <jansson.h>

/* Appends one JSON object and a newline. */
void sc_report_json(GString *out, const ScResult *result);

/* Appends the bare value at `path`, such as "slots.min" or "reasons.0.code", and a newline. A null
 * or absent value gives an empty line. FALSE if no result could have that path. */
gboolean sc_report_field(GString *out, const ScResult *result, const char *path, GError **error);

/* Appends `value` as one line of printable ASCII. */
void sc_json_append(GString *out, const json_t *value);
/* NULL becomes null, and invalid UTF-8 is replaced. */
json_t *sc_json_text(const char *text);
/* A whole number becomes a JSON integer. NAN and INFINITY become null. */
json_t *sc_json_number(double value);
