/* Removes what a ticket system has added to a text: entities, escapes, and marks round code. */
#pragma once

#include <glib.h>

/* Changes one line. A mark that has text on both sides becomes a line break, and a listing gets
 * back the breaks that it has lost, so the result may be several lines. `in_backticks` starts as
 * FALSE, and is kept from one line to the next. */
void sc_markup_remove(GString *line, gboolean *in_backticks);
