/* What Slurm's readers share. */
#ifndef SC_SCHED_SLURM_SLURM_H
#define SC_SCHED_SLURM_SLURM_H

#include "sched/foreign.h"

/* Adds the options that SBATCH_* variables give. `environment` may be NULL. */
void sc_slurm_read_environment(ScForeign *job, const char *const *environment);
/* Adds what sbatch makes of the words (ScSource) of a #BSUB line. */
void sc_slurm_read_bsub_words(ScForeign *job, ScList words);

/* slurm_size.c */
void sc_slurm_interpret(ScForeign *job);
/* The names and patterns in a host list such as "n[01,04],m1". */
ScList sc_slurm_split_nodes(ScArena *arena, const char *list);
/* slurm_extras.c: all that leaves the number of CPUs alone. */
void sc_slurm_equate_component(ScForeign *job, ScComponent *component);
void sc_slurm_equate_job(ScForeign *job);

#endif
