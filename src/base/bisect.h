/* Finds the largest value of a range that passes a test, given that all smaller ones pass too:
 * while the range has more than one value, narrow it by the test of its middle. Its min is left. */
#ifndef SC_BASE_BISECT_H
#define SC_BASE_BISECT_H

#include "base/range.h"

static inline gint64 sc_middle(ScRange range)
{
    return range.max - (range.max - range.min) / 2;
}

static inline ScRange sc_bisect(ScRange range, gboolean middle_passes)
{
    return middle_passes ? (ScRange){sc_middle(range), range.max}
                         : (ScRange){range.min, sc_middle(range) - 1};
}

#endif
