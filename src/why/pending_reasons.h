/* LSF's pending reasons in plain words. */
#pragma once

#include "cluster/state.h"
#include "request/job.h"

typedef enum {
    SC_CAUSE_UNKNOWN,
    SC_CAUSE_PASSING,    /* ends by itself, whatever the job's size */
    SC_CAUSE_OUTSIDE,    /* nothing to do with slots: a hold, a dependency, fairshare, a licence */
    SC_CAUSE_SLOT_LIMIT, /* a limit on slots that is full, or too small */
    SC_CAUSE_LIMIT,      /* a limit whose resource the details name */
    SC_CAUSE_BUSY_HOSTS, /* hosts that are full, or too small */
    SC_CAUSE_UNFIT_HOSTS,
    SC_CAUSE_STUCK, /* the job no longer meets its queue's rules */
} ScCause;

typedef struct {
    ScCause cause;
    const char *meaning, *advice; /* NULL for a reason that is not known */
} ScMeaning;

ScMeaning sc_reason_meaning(const ScPendingReason *reason);

/* The limit on the whole job's slots that `reason` states, or NULL. A limit on jobs, on another
 * resource or on each host says nothing of how many slots a job may have. */
ScLimit *sc_reason_limit(ScArena *arena, const ScPendingReason *reason);
