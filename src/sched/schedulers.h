/* The list of schedulers other than LSF, and how to tell which of them a request is for. */
#pragma once

#include "sched/gridengine/gridengine.h"
#include "sched/hpcpack/hpcpack.h"
#include "sched/slurm/slurm.h"

/* Only this much of a line is examined to tell whether it is a directive. */
enum { SC_LINE_START_BYTES = 200 };

/* Each returns NULL if no scheduler of the list fits. */

/* The scheduler whose command `words` begin with. Sets `*length` to the words of that command. */
const ScScheduler *sc_scheduler_named(const char *const *words, guint *length);
/* The scheduler that one line of a script is a directive for, even if it is mistyped. */
const ScScheduler *sc_directive_scheduler(const char *line);
/* The scheduler that a job file is for, or that most directives of a script are for. A script with
 * a valid #BSUB line is always for LSF. */
const ScScheduler *sc_scheduler_of_text(const char *text);
/* The scheduler whose commands or output `text` mentions. NULL if none, or if it mentions LSF's. */
const ScScheduler *sc_scheduler_mentioned(const char *text);
