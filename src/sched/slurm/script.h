/* How sbatch reads the text of a script. These are the functions of sc_slurm for scripts. */
#pragma once

#include "sched/foreign.h"

void sc_slurm_check_file(ScForeign *job, const ScFileText *file, const char *name);
gsize sc_slurm_prefix_length(const char *line, gboolean only_own);
ScList sc_slurm_split_directive(ScForeign *job, const ScSource *line);
void sc_slurm_read_other_directives(ScForeign *job, const char *text, const char *name);
