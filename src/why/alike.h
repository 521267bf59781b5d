/* Remembers what was found for a job, so that later jobs that are alike need not be judged. Its
 * memory is bounded: when it is full, it forgets everything. */
#pragma once

#include "request/job.h"

typedef struct ScAlikeJobs ScAlikeJobs;

enum { SC_MANY_FINDINGS = 20000 }; /* for findings of a few hundred bytes */

/* It holds up to `most` findings, and is freed with `arena`. */
ScAlikeJobs *sc_alike_jobs_new(ScArena *arena, gsize most);
/* What was kept for a job like this one, or NULL. It is valid until the next call.
 *
 * Jobs are alike if they have the same user, request, pending reasons, and numbers of slots and
 * hosts. They may differ in their id, name, state, hosts and ending, so a caller whose finding
 * depends on one of these must put it into `more`. */
void *sc_alike_jobs_find(ScAlikeJobs *alike, const ScJob *job, const char *more);
/* The arena in which to make a finding, after sc_alike_jobs_find has given NULL. */
ScArena *sc_alike_jobs_arena(const ScAlikeJobs *alike);
/* Keeps a finding for the job that was last looked for, and returns it. */
void *sc_alike_jobs_keep(ScAlikeJobs *alike, const void *finding);
