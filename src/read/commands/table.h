/* The header of a table, and the cutting of rows into its columns. */
#ifndef SC_READ_COMMANDS_TABLE_H
#define SC_READ_COMMANDS_TABLE_H

#include "read/commands/form.h"

typedef struct {
    const ScColumn *column; /* NULL for one that the form does not know */
    gsize start;            /* in the header */
    gsize width;            /* at which values are cut, or 0 */
} ScHeading;

typedef struct {
    char delimiter; /* or '\0' for blanks */
    gboolean tabbed;
    gsize name_width; /* the width of the column that holds the names */
    guint count;
    ScHeading headings[SC_MAX_COLUMNS];
} ScTable;

/* How much a line is like a row. */
typedef struct {
    gboolean whole; /* it has a valid cell for every column */
    guint checked_cells,
        valid_cells; /* cells in columns that prose would not fit, and the valid ones of those */
} ScRowMatch;

/* FALSE unless the current line has the shape of a header. It may be of another form. */
gboolean sc_table_read_header(ScTable *table, const ScTranscript *in, const ScForm *form);
/* Reads the current line. Even a whole row has a fault if some of its cells had to be left out. */
ScRowMatch sc_table_read_row(const ScTable *table, const ScTranscript *in, ScRow *row);
/* Adds the one row under the header at the current line to `record`, and moves past both. */
gboolean sc_table_read_single(ScTranscript *in, const ScForm *form, ScRecord *record,
                              const char *name);

#endif
