/* Amounts of memory and other resources, with LSF's units, which go by 1024. */
#pragma once

#include "base/arena.h"

#define SC_MAX_AMOUNT 1e18

typedef enum { SC_BARE, SC_KB, SC_MB, SC_GB, SC_TB, SC_PB, SC_EB, SC_ZB } ScUnit;

/* An amount as the user wrote it. The unit of a bare number depends on the cluster. */
typedef struct {
    double value;
    ScUnit unit;
} ScAmount;

/* Reads digits with an optional fraction at `*cursor` and moves past them. */
gboolean sc_number_scan(const char **cursor, double *value);
/* Both write plain decimal digits, never an exponent. */
void sc_number_append(GString *out, double value);
const char *sc_number_text(ScArena *arena, double value);

/* "K" or "KB" and so on, in any letter case. The empty text is SC_BARE. */
gboolean sc_unit_parse(const char *text, gsize length, ScUnit *unit);
/* Guesses the unit from a spelling such as "GiB" or "gigs". Returns SC_BARE if it cannot. */
ScUnit sc_unit_guess(const char *text, gsize length);
const char *sc_unit_name(ScUnit unit);

/* Whether the whole of `text` is a number with an optional unit. */
gboolean sc_amount_parse(const char *text, ScAmount *amount);
void sc_amount_append(GString *out, ScAmount amount);
double sc_amount_mb(ScAmount amount, ScUnit bare_unit);

/* Formats memory for a message: "512 MB", "3.9 GB". */
const char *sc_memory_text(ScArena *arena, double mb);
/* Formats memory for bsub, in the largest unit that gives a whole number: "1536MB". */
const char *sc_memory_argument(ScArena *arena, double mb);
