/* Reads a table whose cells are separated by "|" or by blanks, and are never cut or wrapped. */
#pragma once

#include "read/commands/transcript.h"

/* `header` and `row` are lists of strings. Returns FALSE for a line that ends the table. */
typedef gboolean ScRowReader(ScTranscript *in, ScList header, ScList row);

/* Takes the current line as the header, and calls `read` for each row after it. */
void sc_read_rows(ScTranscript *in, ScRowReader *read);
/* Returns "" if the table has no such column. */
const char *sc_cell_under(ScList header, ScList row, const char *heading);
