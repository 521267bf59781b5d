/* What Slurm's readers share. */
#pragma once

#include "sched/slurm/ask.h"

extern const ScScheduler sc_slurm;

/* In options.c. Whether Slurm 22.05 lacks the option. */
gboolean sc_slurm_option_is_newer(const char *name);
/* In size.c */
void sc_slurm_interpret(ScForeign *job);
/* The names and patterns in a host list such as "n[01,04],m1". */
ScList sc_slurm_split_nodes(ScArena *arena, const char *list);
/* For two options that exclude each other: if both are given, says so and sets one to NULL. */
void sc_slurm_drop_overridden(ScForeign *job, const ScForeignOption **a, const ScForeignOption **b);
/* Returns the amount in MB, or 0 if `option` is NULL or has an error. */
double sc_slurm_read_memory(ScForeign *job, const ScForeignOption *option);
/* In values.c. Reports and removes the options whose values sbatch refuses. */
void sc_slurm_check_values(ScForeign *job);
/* The minutes in a time as --time takes it; 0 for no limit, and -1 if it is invalid. */
gint64 sc_slurm_minutes(const char *text);
/* In gpus.c. It comes after the tasks, nodes and CPUs have been read, and may change them. */
void sc_slurm_read_gpus(ScForeign *job, ScComponent *component, ScSlurmAsk *ask);
/* In equivalents.c: the options that do not change the number of CPUs. */
void sc_slurm_equate_component(ScForeign *job, ScComponent *component);
void sc_slurm_equate_job(ScForeign *job);
