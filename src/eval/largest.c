#include "eval/largest.h"

#include "base/bisect.h"

#include <math.h>

/* After this many guesses from a share, the search only halves its range. */
enum { MOST_GUESSES = 5 };

double sc_share_allowed(const ScResult *result)
{
    double share = 1;
    SC_EACH (const ScReason, reason, result->reasons) {
        if (sc_verdict_blocks(reason->effect) && reason->figures.need > 0)
            share = fmin(share, reason->figures.have / reason->figures.need);
    }
    return share;
}

gint64 sc_largest_that_passes(ScValueTest *test, const void *data, ScRange values, gint64 first)
{
    const double rounding = 1e-6;
    gboolean is_guess = TRUE;
    for (gint64 next = first, guesses = 0; values.min < values.max;) {
        gint64 value = CLAMP(next, values.min + 1, values.max);
        double share = 1;
        gboolean passes = test(data, value, &share);
        values = passes ? (ScRange){value, values.max} : (ScRange){values.min, value - 1};
        /* If a guess was right, the value just above it fails. */
        next = passes && is_guess ? value + 1 : sc_middle(values);
        is_guess = !passes && share >= 0 && share < 1 && guesses++ < MOST_GUESSES;
        if (is_guess)
            next = (gint64)((double)value * share + rounding);
    }
    return values.min;
}
