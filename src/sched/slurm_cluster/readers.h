/* The readers of what describes a Slurm cluster. Their records have the keys that scontrol shows.
 * NodeName may be a list of nodes, and several records may describe one node or partition.
 * SomeFeatures stands in place of AvailableFeatures where the list is cut, and ShortMemory in
 * place of RealMemory where its last digit may be. */
#pragma once

#include "read/commands/command_reader.h"
#include "sched/derive.h"

#define SC_REC_SLURM_SETTINGS SC_FOREIGN_KIND(5)
#define SC_REC_NODE SC_FOREIGN_KIND(6)
#define SC_REC_PARTITION SC_FOREIGN_KIND(7)
#define SC_SLURM_CLUSTER_KINDS                                                                     \
    (SC_KIND(SC_REC_SLURM_SETTINGS) | SC_KIND(SC_REC_NODE) | SC_KIND(SC_REC_PARTITION))

/* In scontrol.c and sinfo.c, for the table in load/readers.c */
ScOutputTest sc_starts_scontrol_config, sc_starts_scontrol_block, sc_starts_sinfo;
ScOutputReader sc_read_scontrol_config, sc_read_scontrol_blocks, sc_read_sinfo;
