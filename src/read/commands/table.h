/* Reads the header of one of LSF's tables, and cuts its rows into cells. */
#pragma once

#include "read/commands/form.h"

typedef struct {
    const ScColumn *column; /* NULL if the form does not know this heading */
    gsize start;            /* the offset in the header */
    gsize width;            /* the width at which values are cut, or 0 */
} ScHeading;

typedef struct {
    char delimiter; /* or '\0' for blanks */
    gboolean tabbed;
    gsize name_width; /* the width of the column that holds the names */
    guint count;
    ScHeading headings[SC_MAX_COLUMNS];
} ScTable;

/* How well a line matches the columns of a table. */
typedef struct {
    gboolean whole;                   /* it has a valid cell for every column */
    guint checked_cells, valid_cells; /* not counting columns that accept any word */
} ScRowMatch;

/* Returns FALSE unless the current line looks like a header. It may be another command's header. */
gboolean sc_table_read_header(ScTable *table, const ScTranscript *in, const ScForm *form);
/* Reads the current line. Even a whole row has an error if some of its cells had to be left out. */
ScRowMatch sc_table_read_row(const ScTable *table, const ScTranscript *in, ScRow *row);
/* Adds the one row under the header at the current line to `record`, and moves past both. */
gboolean sc_table_read_single(ScTranscript *in, const ScForm *form, ScRecord *record,
                              const char *name);
