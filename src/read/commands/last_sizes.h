/* LSF forgets the size of a host that is down, though the host may be a job's only hope. */
#ifndef SC_READ_COMMANDS_LAST_SIZES_H
#define SC_READ_COMMANDS_LAST_SIZES_H

#include "cluster/records.h"

/* Appends, as output of lshosts, what `old` knew of the hosts that `now` lists without a size.
 * Returns how many hosts that is. */
guint sc_append_last_sizes(GString *out, const ScRecords *now, const ScRecords *old);

#endif
