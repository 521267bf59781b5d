/* The lines of "scheduling info" in qstat -j, and what each means. */
#pragma once

#include "result/result.h"

/* Those that say most about the job come first. */
typedef enum {
    SC_GRID_IN_ERROR, /* the job failed to start, and is not tried again */
    SC_GRID_HELD,     /* it waits for something other than slots */
    SC_GRID_QUOTA,    /* a resource quota, which the job alone may or may not pass */
    SC_GRID_UNKNOWN_REASON,
    SC_GRID_USED_UP,   /* too little of a consumable is free now */
    SC_GRID_TOO_FEW,   /* too few slots are free now, or ever */
    SC_GRID_NOT_THERE, /* one queue or host does not suit the job, but another may */
    /* The rest are about the cluster, and every job gets them. */
    SC_GRID_FULL,   /* a queue instance is busy */
    SC_GRID_CLOSED, /* a queue instance is out of service */
    SC_GRID_NO_NEWS,
} ScGridReasonKind;

typedef struct {
    const char *words; /* that the line has */
    ScGridReasonKind kind;
    const char *meaning, *advice;
} ScGridReason;

/* Never NULL. The meaning is NULL for a line that slotcalc does not know. */
const ScGridReason *sc_grid_reason(const char *text);
/* Whether a line after "scheduling info" is one more reason, and not some other text. */
gboolean sc_grid_is_reason(const char *text);
/* Whether the line is about this job, and not about the cluster. */
gboolean sc_grid_reason_is_of_job(const char *text);
ScExplainedReason sc_grid_explain_reason(const ScPendingReason *reason);
