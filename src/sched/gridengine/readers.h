/* The readers of Grid Engine's output. */
#pragma once

#include "read/commands/command_reader.h"
#include "sched/derive.h"
#include "sched/record.h"

/* Its kinds of record. It may use the numbers 8 to 15. */
#define SC_GRID_ENGINE_KINDS ((ScKinds)0xff00 << SC_FIRST_NON_LSF_KIND)
#define SC_REC_GRID_HOST SC_FOREIGN_KIND(8)   /* qhost, in the keys of SC_REC_HOST_SIZE */
#define SC_REC_ENVIRONMENT SC_FOREIGN_KIND(9) /* qconf -sp: pe_name slots allocation_rule */

/* In commands.c. The readers of Grid Engine's qhost and qconf -sp, for the table in load/readers.c.
 */
ScOutputTest sc_starts_qconf_pe;
ScOutputReader sc_read_qhost, sc_read_qconf_pe;

/* In jobs.c. Reads the jobs that Grid Engine lists. Returns TRUE if the line belongs to a job. */
gboolean sc_read_qacct_line(ScForeignListing *in, const char *text);
