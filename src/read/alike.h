/* Most rows about hosts differ from an earlier one only in the name that they begin with. Such a
 * row takes that one's fields, and is not read again. */
#ifndef SC_READ_ALIKE_H
#define SC_READ_ALIKE_H

#include "cluster/records.h"

enum { SC_ALIKE_ROWS = 512 };

typedef struct {
    const char *rest; /* the row after its name */
    guint column, length;
    const ScRecord *record;
} ScModelRow;

/* The rows of one table. All zero is empty. */
typedef struct {
    ScModelRow models[SC_ALIKE_ROWS];
    const ScModelRow *latest; /* that was matched */
} ScAlikeRows;

/* Adds a record like `head` for `row`, if an alike one has been learnt; else returns NULL. */
ScRecord *sc_alike_add(ScAlikeRows *rows, ScRecords *records, ScRecordKind kind, ScRecord head,
                       const char *row, gsize length);
/* `row` must last, and have been read without a fault into `record`. */
void sc_alike_learn(ScAlikeRows *rows, const char *row, gsize length, const ScRecord *record);

#endif
