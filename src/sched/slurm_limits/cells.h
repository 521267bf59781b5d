/* What the cells of sacctmgr's rows say. A column may be missing, and a cell may be cut, so each
 * answer can be "not known". A `row` is the ScRecords that describe one QOS or association. */
#pragma once

#include "base/truth.h"
#include "cluster/state.h"

/* It reads like a cell of which everything was cut. */
#define SC_UNREADABLE_CELL "+"

/* What Slurm calls a trackable resource, or TRES. */
typedef struct {
    const char *name;       /* in a list such as "cpu=8,mem=4G" */
    const char *in_heading; /* in place of "TRES" in a column of its own, such as MaxCPUs */
    const char *in_reason;  /* in a pending reason */
    ScLimited limited;
    const char *resource;
} ScTres;

enum { SC_TRES_CPU, SC_TRES_NODE, SC_TRES_MEMORY, SC_TRES_GPU, SC_TRES_KINDS };
extern const ScTres sc_tres[SC_TRES_KINDS];

typedef struct {
    ScTruth is_set;
    double amount;        /* a count, MB or minutes */
    const ScField *field; /* these two are NULL unless it is set */
    const ScRecord *record;
} ScCellLimit;

gboolean sc_cell_is_valid(const char *heading, const char *value);
/* The text of a cell; NULL if the table has no such column. */
const char *sc_cell_of(const ScRecord *record, const char *heading);
/* The same for a row. A whole cell is preferred to one that is cut. */
const char *sc_row_cell(ScList row, const char *heading);
gboolean sc_cell_is_cut(const char *cell);
/* Whether `cell`, which may be NULL, is `name` or a list with `name`. Letter case is ignored. */
ScTruth sc_cell_is(const char *cell, const char *name);
ScTruth sc_cell_lists(const char *cell, const char *name);
/* The limit in a column. `tres` is NULL for a column that holds one number or time. */
ScCellLimit sc_row_limit(ScList row, const char *heading, const ScTres *tres);
/* Adds the limits of a row that slotcalc does not apply, as strings such as "GrpWall". */
void sc_row_other_limits(ScArena *arena, ScList row, ScList *names);
