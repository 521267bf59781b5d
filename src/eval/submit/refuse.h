/* How the checks at submission refuse a job. */
#pragma once

#include "eval/evaluation.h"

/* Adds a reason that bsub refuses the job because of `keyword`, which is set at `location` in the
 * queue or the application. Both may be NULL. */
static inline ScReason *sc_refuse_job(ScEvaluation *eval, ScCode code, const char *keyword,
                                      const char *location, const ScStatement *statement)
{
    ScReason *reason = sc_add_reason(eval, &eval->result->reasons, SC_REJECTED, code, statement);
    reason->limit = keyword;
    reason->limit_location = location;
    reason->grounds.kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION);
    return reason;
}
