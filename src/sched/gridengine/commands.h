/* The readers of Grid Engine's qhost and qconf -sp, for the table in load/readers.c. */
#ifndef SC_SCHED_GRIDENGINE_COMMANDS_H
#define SC_SCHED_GRIDENGINE_COMMANDS_H

#include "read/commands/command_reader.h"

ScOutputTest sc_starts_qconf_pe;
ScOutputReader sc_read_qhost, sc_read_qconf_pe;

#endif
