/* The readers of Grid Engine's output. */
#pragma once

#include "read/commands/command_reader.h"
#include "sched/record.h"

/* In commands.c. The readers of Grid Engine's qhost and qconf -sp, for the table in load/readers.c.
 */
ScOutputTest sc_starts_qconf_pe;
ScOutputReader sc_read_qhost, sc_read_qconf_pe;

/* In jobs.c. Reads the jobs that Grid Engine lists. Returns TRUE if the line belongs to a job. */
gboolean sc_read_qacct_line(ScForeignListing *in, const char *text);
