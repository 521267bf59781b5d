/* A form describes the columns that one command prints, as a table or as JSON. */
#pragma once

#include "read/commands/transcript.h"

/* Returns the value to record for a cell, "" to leave the cell out, or NULL if it is invalid. It
 * may return `cell` itself. */
typedef const char *ScCellReader(ScArena *arena, const char *cell);

typedef enum {
    SC_COLUMN_NAME = 1 << 0,        /* holds the name of the host, queue or user */
    SC_COLUMN_COMMON = 1 << 1,      /* other commands or files have it too */
    SC_COLUMN_WORDS = 1 << 2,       /* may hold blanks */
    SC_COLUMN_LOOSE = 1 << 3,       /* accepts almost any word, even ordinary text */
    SC_COLUMN_DASH_UNSET = 1 << 4,  /* "-" or an empty cell means "not set" */
    SC_COLUMN_EMPTY_UNSET = 1 << 5, /* only an empty cell means "not set" */
    SC_COLUMN_LABEL = 1 << 6,       /* -l prints it as "HEADER: value" */
    SC_COLUMN_GPUS = 1 << 7,        /* goes into a record of the host's GPUs */
} ScColumnFlags;

typedef struct {
    const char *header;
    const char *key; /* the key in the record; NULL if the value is checked but not recorded */
    ScCellReader *read;
    guint flags;
    guint cut; /* the width at which the default table cuts it, or 0 */
} ScColumn;

typedef struct {
    const char *key, *value;
    gint64 line;
    gboolean is_about_gpus;
} ScCell;

/* The values of one row or JSON record. */
typedef struct {
    const char *name;
    gboolean name_truncated;
    const char *error; /* the first reason why it cannot be read */
    guint count;
    ScCell cells[SC_MAX_COLUMNS];
} ScRow;

struct ScForm {
    const char *command;
    ScRecordKind kind;
    const ScColumn *columns;    /* ends with an empty entry */
    const char *default_header; /* the first headings of the default table, or NULL */
    const char *wide_header;    /* the exact start of the header with -w, if it differs */
    /* May be NULL. Joins cells that make one field together, and drops a cell by clearing
     * its key. */
    void (*combine)(ScArena *arena, ScRow *row);
};

/* Returns NULL if the form has no such column. */
const ScColumn *sc_form_column(const ScForm *form, const char *header, gsize length);

/* Adds `cell` without copying it. If it is invalid, sets the row's error and returns FALSE. */
gboolean sc_row_put(ScArena *arena, ScRow *row, const ScColumn *column, const char *cell,
                    gint64 line);
/* The value of the cell with `key`, or "". */
const char *sc_row_value(const ScRow *row, const char *key);
/* Adds the row's fields to `record`. */
void sc_row_store(ScTranscript *in, const ScForm *form, ScRow *row, ScRecord *record);

ScCellReader sc_cell_name, sc_cell_text, sc_cell_count, sc_cell_number;
/* Reads a size such as "30.7G". A number without a unit is in megabytes. */
ScCellReader sc_cell_size;
