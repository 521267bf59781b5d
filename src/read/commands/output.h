/* Saved or pasted output of LSF's query commands, as records. */
#ifndef SC_READ_COMMANDS_OUTPUT_H
#define SC_READ_COMMANDS_OUTPUT_H

#include "cluster/records.h"

/* Reads every part of `text` that is output of LSF's query commands; `name` is the file name to
 * show. Returns how many parts it recognised. Neither string need outlive the call. */
guint sc_read_output(ScRecords *records, const char *text, const char *name, ScRank rank);

#endif
