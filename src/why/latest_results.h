/* Keeps the whole results of the latest few jobs, for reports that show all of a result. Jobs that
 * are alike usually follow each other, and a result on a large cluster takes much memory. */
#pragma once

#include "result/result.h"

typedef struct ScLatestResults ScLatestResults;

/* Makes the result of a job, or fails with NULL. It may point at the job's id, but not copy it. It
 * must not depend on the job's hosts or ending, unless `may_share` is FALSE below. */
typedef ScResult *ScJobJudge(const ScJob *job, void *data, GError **error);

/* It is freed with `arena`. */
ScLatestResults *sc_latest_results_new(ScArena *arena, ScJobJudge *judge, void *data);
/* The result of `job`, or NULL with an error. It is valid until the next call, while `job` is. */
ScResult *sc_latest_results_get(ScLatestResults *latest, const ScJob *job, gboolean may_share,
                                GError **error);
