/* JSON as one line of printable ASCII. */
#ifndef SC_REPORT_JSON_TEXT_H
#define SC_REPORT_JSON_TEXT_H

#include <glib.h>
#include <jansson.h>

void sc_json_append(GString *out, json_t *value);

#endif
