/* Finds the largest number, such as of tasks, with which a job passes a test. The reason why a job
 * is too large mostly tells how large it may be, so few jobs need to be evaluated. */
#pragma once

#include "result/result.h"

/* The part of what the job needs that it may have; 1 if no reason that stops it has figures. */
double sc_share_allowed(const ScResult *result);

/* If the job with `value` fails, this may set `*share` to its sc_share_allowed. A wrong share makes
 * the search longer, but does not change its answer. */
typedef gboolean ScValueTest(const void *data, gint64 value, double *share);

/* The largest of `values` that passes, given that all smaller ones pass too. `values.min` is taken
 * to pass, and is not tested. `first` is the value to begin with. */
gint64 sc_largest_that_passes(ScValueTest *test, const void *data, ScRange values, gint64 first);
