/* The values of Grid Engine's resources: their types, numbers, and patterns for names. */
#pragma once

#include "base/arena.h"

/* The types up to SC_GRID_BOOL are numbers. */
typedef enum {
    SC_GRID_NO_TYPE,
    SC_GRID_NUMBER,
    SC_GRID_TIME,   /* in seconds */
    SC_GRID_MEMORY, /* in bytes */
    SC_GRID_BOOL,
    SC_GRID_STRING,
    SC_GRID_ANY_CASE, /* a string in which letter case does not matter */
} ScGridType;

#define SC_GRID_MB (1024.0 * 1024.0)

/* The type with a name of qconf -sc, such as "MEMORY"; or SC_GRID_NO_TYPE. */
ScGridType sc_grid_type_named(const char *name);
/* Reads a number, hours:minutes:seconds, TRUE, FALSE or INFINITY. A number of any type may end in
 * k, m, g or t for a power of 1000, or in their capitals for a power of 1024. */
gboolean sc_grid_number(const char *text, double *number);
/* Converts a size such as "3.1G" to MB. FALSE if it is negative or has no end. */
gboolean sc_grid_engine_size(const char *text, double *mb);
/* Writes a number as qsub reads it: "48:00:00", "32G", "4". Memory is rounded down to whole M. */
const char *sc_grid_number_text(ScArena *arena, ScGridType type, double number);
/* Whether qsub takes `text` for a value of this type. */
gboolean sc_grid_value_is_valid(ScGridType type, const char *text);
/* What a value of this type looks like, for a message. */
const char *sc_grid_type_example(ScGridType type);

/* Whether `text` has wildcards or operators, and so is not one name. */
gboolean sc_grid_is_pattern(const char *text);
/* Matches `name` against wildcards (*, ? and [...]), which !, &, | and parentheses may combine. */
gboolean sc_grid_matches(const char *pattern, const char *name, gboolean any_case);
