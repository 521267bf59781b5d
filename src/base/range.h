/* Counts and ranges of counts. Sums and products stop at a maximum instead of overflowing. */
#pragma once

#include "base/arena.h"

/* A maximum that is not known. A sum or product with it is not known either. */
#define SC_OPEN G_MAXINT64
/* A result too large to hold; unlike SC_OPEN it is an error when it reaches a report. */
#define SC_OVERFLOW (G_MAXINT64 - 1)
#define SC_COUNT "%" G_GINT64_FORMAT

typedef struct {
    gint64 min, max;
} ScRange;

/* The same for amounts that may be fractional; an open maximum is INFINITY. */
typedef struct {
    double min, max;
} ScInterval;

/* All operands are zero or more. */
static inline gint64 sc_add(gint64 a, gint64 b)
{
    if (a == SC_OPEN || b == SC_OPEN)
        return SC_OPEN;
    return a > SC_OVERFLOW - b ? SC_OVERFLOW : a + b;
}

static inline gint64 sc_multiply(gint64 a, gint64 b)
{
    if (a == 0 || b == 0)
        return 0;
    if (a == SC_OPEN || b == SC_OPEN)
        return SC_OPEN;
    guint64 product = 0;
    if (!g_uint64_checked_mul(&product, (guint64)a, (guint64)b) || product > SC_OVERFLOW)
        return SC_OVERFLOW;
    return (gint64)product;
}

gint64 sc_divide_up(gint64 a, gint64 b);

ScRange sc_exactly(gint64 count);
ScRange sc_range_add(ScRange a, ScRange b);
ScRange sc_range_multiply(ScRange a, ScRange b);
/* The smallest range that contains both. */
ScRange sc_range_cover(ScRange a, ScRange b);
/* The values that are in both. The result may be empty. */
ScRange sc_range_overlap(ScRange a, ScRange b);
gboolean sc_range_is_empty(ScRange range);
gboolean sc_range_equal(ScRange a, ScRange b);

/* "4", "4 to 8" or "4 or more". */
const char *sc_range_text(ScArena *arena, ScRange range);
/* "1 slot", "4 to 8 slots". */
const char *sc_range_of(ScArena *arena, ScRange range, const char *noun);
const char *sc_count_of(ScArena *arena, gint64 count, const char *noun);

typedef enum { SC_COUNT_OK, SC_COUNT_MISSING, SC_COUNT_TOO_LARGE } ScCountStatus;

/* Reads the digits at `*cursor` and moves past them. */
ScCountStatus sc_count_scan(const char **cursor, gint64 *count);
/* Whether the whole of `text` is a count of at most SC_MAX_COUNT. */
gboolean sc_count_parse(const char *text, gint64 *count);

/* Reads [hours:]minutes, which may have blanks around it. */
gboolean sc_minutes_parse(const char *text, gint64 *minutes);
/* The seconds in the unit s, m, h or d. For any other letter, the result is `otherwise`. */
double sc_seconds_in(char unit, double otherwise);
/* "4:00", or "30" for under an hour. */
const char *sc_minutes_argument(ScArena *arena, gint64 minutes);

/* "90 minutes", "2 hours". */
const char *sc_minutes_text(ScArena *arena, gint64 minutes);
