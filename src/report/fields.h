/* The fields of the JSON that completion offers for --print. */
#pragma once

#include <glib.h>

/* Every field of the top level, and the inner ones that scripts often need. It ends in NULL. */
extern const char *const sc_json_fields[];

/* Whether the search for fixes can change the value of a field, such as "suggestions.0.args". */
gboolean sc_field_needs_fixes(const char *path);
