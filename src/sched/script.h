/* The directives of a script for Slurm or Grid Engine. */
#ifndef SC_SCHED_SCRIPT_H
#define SC_SCHED_SCRIPT_H

#include "sched/foreign.h"

/* The scheduler that most of the directives in `text` are, or were meant, for; or NULL. */
const ScScheduler *sc_script_scheduler(const char *text);
/* The same for one line. */
const ScScheduler *sc_directive_scheduler(const char *line);

/* Adds the options of the script `text`, which is called `name` in messages. */
void sc_script_read(ScForeign *job, const char *text, const char *name);

#endif
