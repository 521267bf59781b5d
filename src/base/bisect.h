/* Binary search for the largest value that passes a test, where all smaller values pass too. While
 * the range has more than one value, test sc_middle and call sc_bisect. The answer is then
 * range.min. */
#pragma once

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
