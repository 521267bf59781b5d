/* The run limit and the memory limit that a job gets if it gives no -W or -M. */
#pragma once

#include "eval/evaluation.h"

typedef struct {
    double amount;               /* minutes or MB; 0 if no limit is known */
    const ScQueueConfig *config; /* the queue or the application that sets it, or NULL */
    const char *location;
    gboolean is_maximum; /* the job cannot ask for more there */
} ScDefaultLimit;

/* `queue` and `application` may be NULL. */
ScDefaultLimit sc_default_run_limit(const ScQueueConfig *queue, const ScQueueConfig *application);
ScDefaultLimit sc_default_memory_limit(ScEvaluation *eval, const ScQueueConfig *queue,
                                       const ScQueueConfig *application);
/* The job's -W, or else the run limit that it gets without one; 0 if none is known. */
gint64 sc_run_minutes(const ScEvaluation *eval);
