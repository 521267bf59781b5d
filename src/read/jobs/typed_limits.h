/* Finds out from a job's bsub line or script whether its limits are its own. */
#pragma once

#include "request/job.h"

/* Each sets the origin of `limit`, and returns the value of -W or -M that the job is judged with,
 * or NULL. `shown` is that value as LSF shows it, or NULL. If the two differ, an esub or a bmod has
 * changed the limit, and LSF's holds. `whole` says that `typed` has all of the job's options. */
const char *sc_compare_run_limit(ScJobLimit *limit, const char *shown, const ScRequest *typed,
                                 gboolean whole);
const char *sc_compare_memory_limit(ScJobLimit *limit, const char *shown, const ScRequest *typed,
                                    gboolean whole);
