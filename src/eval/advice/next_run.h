/* What to ask for next time, for a job that was killed at a limit. Nobody knows how much it would
 * have needed, so these offer twice the limit, or as near to that as can run. */
#pragma once

#include "eval/evaluation.h"

/* The memory of the run that was killed. The amounts are MB. */
typedef struct {
    double limit, limit_times;       /* the amount of -M, and how often the job got it */
    double reserved, reserved_times; /* the same for rusage[mem]; the amount is 0 without one */
    double peak;                     /* 0 if it is not known */
} ScMemoryOfRun;

/* Each adds suggestions to the result of `eval`. */
void sc_offer_more_time(ScEvaluation *eval, gint64 minutes);
void sc_offer_more_memory(ScEvaluation *eval, const ScMemoryOfRun *run);
