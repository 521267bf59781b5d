/* The readers of Slurm's sshare -l and sacctmgr show qos -P, for the table in load/readers.c. */
#ifndef SC_SCHED_SLURM_COMMANDS_H
#define SC_SCHED_SLURM_COMMANDS_H

#include "read/commands/command_reader.h"

ScOutputTest sc_starts_sshare, sc_starts_sacctmgr_qos;
ScOutputReader sc_read_sshare, sc_read_sacctmgr_qos;

#endif
