/* The limit that killed a job: how large it was, who set it, and what to ask for next time. */
#pragma once

#include "eval/advice/next_run.h"

/* `eval` is an evaluation of the job's request. Each fills in the limit in `ended`, and adds
 * suggestions to the result of `eval`. */
void sc_explain_run_limit(ScEvaluation *eval, const ScJob *job, ScEnded *ended);
/* `run` has the job's reservation and its peak. */
void sc_explain_memory_limit(ScEvaluation *eval, const ScJob *job, ScMemoryOfRun run,
                             ScEnded *ended);

/* Whether the job's run limit is known, and the job ended when it had run that long. */
gboolean sc_ran_to_its_limit(const ScEvaluation *eval, const ScJob *job);
