/* Splits text into lines. It accepts LF, CRLF and CR endings, and skips a byte-order mark. */
#pragma once

#include <glib.h>

#define SC_BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    const char *text; /* not terminated: it points into the whole text */
    gsize length;
    gint64 number; /* from 1 */
    gboolean ends_in_cr;
    const char *rest;
} ScLine;

/* Returns a position before the first line of `text`. */
ScLine sc_lines_start(const char *text);
/* Moves to the next line. Returns FALSE at the end of the text. */
gboolean sc_lines_next(ScLine *line);
