/* LSF's pending reasons in plain words. */
#pragma once

#include "cluster/state.h"
#include "request/job.h"
#include "result/statement.h"

typedef enum {
    SC_CAUSE_UNKNOWN,
    SC_CAUSE_NOT_CHECKED, /* known, but slotcalc cannot tell whether it ends */
    SC_CAUSE_FAILING,     /* LSF has tried to start the job, and that failed */
    SC_CAUSE_DEAD_DEPENDENCY,
    SC_CAUSE_STUCK,      /* the job no longer meets its queue's rules */
    SC_CAUSE_OUTSIDE,    /* ends whatever the job's size: a hold, a dependency, a window */
    SC_CAUSE_RUN_WINDOW, /* ends if some window is long enough */
    SC_CAUSE_JOB_COUNT,  /* a limit on running jobs, whatever their size */
    SC_CAUSE_LICENCE,    /* licences that are in use, or too few; the reason does not name them */
    SC_CAUSE_SLOT_LIMIT, /* a limit on slots that is full, or too small */
    SC_CAUSE_LIMIT,      /* a limit whose resource the details name */

    /* The rest hold on single hosts. */
    SC_CAUSE_HOST_LIMIT,
    SC_CAUSE_BUSY_SLOTS,  /* too few free slots */
    SC_CAUSE_BUSY_HOSTS,  /* busy in a way that the count of slots does not show */
    SC_CAUSE_RESERVATION, /* too little is free of what rusage reserves */
    SC_CAUSE_LOAD,
    SC_CAUSE_CLOSED_HOSTS,
    SC_CAUSE_UNFIT_HOSTS, /* they do not meet a select, for now or for good */
    SC_CAUSE_OTHER_HOSTS, /* they are not in the queue, or not in -m */
} ScCause;

typedef struct {
    ScCause cause;
    const char *meaning, *advice; /* NULL for a reason that is not known */
    const char *unless;           /* when the advice does not hold; NULL if it always does */
    ScLimitStyle style;           /* the older keyword that sets the limit, if any */
    gboolean is_of_group;         /* that limit is shared by a group of users */
    gboolean names_resource;      /* sc_reason_resource gives one */
    gboolean is_loose;            /* its fragment could be a part of ordinary text too */
} ScMeaning;

ScMeaning sc_reason_meaning(const ScPendingReason *reason);
/* Whether `text`, which may be prose, holds LSF's words for a known reason, in any letter case. */
gboolean sc_holds_known_reason(const char *text);
/* Whether a reason about a limit, with its `meaning`, may be about `cap`. */
gboolean sc_reason_is_about(const ScPendingReason *reason, ScMeaning meaning, const ScCap *cap);
/* The resource that `reason` is about, if that is SC_GPUS or one of the site's own; else NULL. */
const char *sc_reason_resource(ScArena *arena, const ScPendingReason *reason);
/* The built-in resource that it is about, such as "mem"; or NULL. */
const char *sc_reason_builtin(ScArena *arena, const ScPendingReason *reason);
/* Whether it is about a Limit section. */
gboolean sc_reason_is_of_limit(const ScPendingReason *reason);
/* Whether the reason `text` gives `limit` as the name of its limit, or gives no name. */
gboolean sc_reason_may_name(const char *text, const char *limit);

/* The limit that `reason` states on the whole job's slots, or on its sc_reason_resource; or NULL.
 * A limit on jobs, on memory or on each host gives NULL. */
ScLimit *sc_reason_limit(ScArena *arena, const ScPendingReason *reason);
