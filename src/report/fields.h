/* The fields of the JSON that completion offers for --print. */
#pragma once

/* Every field of the top level, and the inner ones that scripts often need. It ends in NULL. */
extern const char *const sc_json_fields[];
