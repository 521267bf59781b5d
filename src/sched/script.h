/* Reads the directives in a script for a scheduler other than LSF. */
#ifndef SC_SCHED_SCRIPT_H
#define SC_SCHED_SCRIPT_H

#include "sched/foreign.h"

/* Adds the options of the script `text`, which is called `name` in messages. */
void sc_script_read(ScForeign *job, const char *text, const char *name);

#endif
