/* Turns saved or pasted output of query commands into records. */
#ifndef SC_READ_COMMANDS_OUTPUT_H
#define SC_READ_COMMANDS_OUTPUT_H

#include "cluster/records.h"
#include "read/commands/command_reader.h"

/* Reads every part of `text` that one of the `readers` recognises, and returns how many parts that
 * was. `name` is the file name to show. Neither string is needed after the call. */
guint sc_read_commands(const ScCommandReader *readers, ScRecords *records, const char *text,
                       const char *name, ScRank rank);

#endif
