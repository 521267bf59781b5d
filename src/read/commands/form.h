/* A form says what the columns of one command mean, whether they come as a table or as JSON. */
#ifndef SC_READ_COMMANDS_FORM_H
#define SC_READ_COMMANDS_FORM_H

#include "read/commands/transcript.h"

/* The value to record for a cell, "" to leave it out, or NULL if it is invalid. `cell` lasts. */
typedef const char *ScCellReader(ScArena *arena, const char *cell);

typedef enum {
    SC_COLUMN_NAME = 1 << 0,       /* names the record */
    SC_COLUMN_COMMON = 1 << 1,     /* other commands or files have it too */
    SC_COLUMN_WORDS = 1 << 2,      /* may hold blanks */
    SC_COLUMN_LOOSE = 1 << 3,      /* nearly any word is valid, so it cannot tell rows from prose */
    SC_COLUMN_DASH_UNSET = 1 << 4, /* "-" or nothing means unset, not unknown */
    SC_COLUMN_EMPTY_UNSET = 1 << 5, /* only nothing does */
    SC_COLUMN_LABEL = 1 << 6,       /* -l prints it as "HEADER: value" */
} ScColumnFlags;

typedef struct {
    const char *header;
    const char *key; /* NULL for one that is checked but not recorded */
    ScCellReader *read;
    guint flags;
    guint cut; /* the width at which the default table cuts it, or 0 */
} ScColumn;

typedef struct {
    const char *key, *value;
    gint64 line;
} ScCell;

/* What one row or JSON record says. */
typedef struct {
    const char *name;
    gboolean name_cut;
    const char *error; /* the first reason why it cannot be read */
    guint count;
    ScCell cells[SC_MAX_COLUMNS];
} ScRow;

struct ScForm {
    const char *command;
    ScRecordKind kind;
    const ScColumn *columns;    /* ends with an empty one */
    const char *default_header; /* how the default table's begins */
    const char *wide_header;    /* how that of -w begins, blank for blank, if it differs */
    /* Optional: makes fields of cells that mean something only together. It drops a cell by
     * clearing its key. */
    void (*combine)(ScArena *arena, ScRow *row);
};

/* NULL if the form has no such column. */
const ScColumn *sc_form_column(const ScForm *form, const char *header, gsize length);

/* Adds `cell`, which must last. FALSE if it is invalid, which sets the row's fault. */
gboolean sc_row_put(ScArena *arena, ScRow *row, const ScColumn *column, const char *cell,
                    gint64 line);
/* Adds the row's fields to `record`. */
void sc_row_store(ScTranscript *in, const ScForm *form, ScRow *row, ScRecord *record);

ScCellReader sc_cell_name, sc_cell_text, sc_cell_count, sc_cell_number;
/* "30.7G"; megabytes if there is no unit. */
ScCellReader sc_cell_size;

#endif
