/* What Slurm's readers share. */
#pragma once

#include "sched/foreign.h"

extern const ScScheduler sc_slurm;

/* In size.c */
void sc_slurm_interpret(ScForeign *job);
/* The names and patterns in a host list such as "n[01,04],m1". */
ScList sc_slurm_split_nodes(ScArena *arena, const char *list);
/* In equivalents.c: the options that do not change the number of CPUs. */
void sc_slurm_equate_component(ScForeign *job, ScComponent *component);
void sc_slurm_equate_job(ScForeign *job);
