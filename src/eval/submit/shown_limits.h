/* The -W and -M of a job that LSF lists are the limits in force. They may be a queue's defaults,
 * scaled for a host, or rounded, so they prove less than an option that the user typed. */
#pragma once

#include "eval/evaluation.h"

/* Whether the request's `option`, -W or -M, needs no check against the queue's maximum, because LSF
 * has accepted that limit in this queue. */
gboolean sc_limit_is_accepted(const ScEvaluation *eval, const char *option);
/* FALSE if the request's -W may not be what the user asked for. */
gboolean sc_run_limit_is_own(const ScEvaluation *eval);
