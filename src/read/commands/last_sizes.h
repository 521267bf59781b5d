/* LSF does not report the size of a host that is down, but it may be the only host that is large
 * enough for a job. So a new snapshot keeps the sizes from the one before it. */
#pragma once

#include "cluster/records.h"

/* Appends the sizes that `old` has for the hosts that `now` lists without a size, written as output
 * of lshosts. Returns when the oldest of them was seen, or 0 if that is not known. */
gint64 sc_append_last_sizes(GString *out, const ScRecords *now, const ScRecords *old);
