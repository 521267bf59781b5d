/* LSF's pending reasons in plain words. */
#pragma once

#include "cluster/state.h"
#include "request/job.h"

typedef enum {
    SC_CAUSE_UNKNOWN,
    SC_CAUSE_PASSING,    /* ends by itself, whatever the job's size */
    SC_CAUSE_OUTSIDE,    /* nothing to do with slots: a hold, a dependency, fairshare */
    SC_CAUSE_LICENCE,    /* licences that are in use, or too few; the reason does not name them */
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
/* The resource that `reason` is about, if that is SC_GPUS or one of the site's own; else NULL. */
const char *sc_reason_resource(ScArena *arena, const ScPendingReason *reason);
/* Whether it is about a Limit section. */
gboolean sc_reason_is_of_limit(const ScPendingReason *reason);
/* Whether the reason `text` gives `limit` as the name of its limit, or gives no name. */
gboolean sc_reason_may_name(const char *text, const char *limit);

/* The limit that `reason` states on the whole job's slots, or on its sc_reason_resource; or NULL.
 * A limit on jobs, on memory or on each host gives NULL. */
ScLimit *sc_reason_limit(ScArena *arena, const ScPendingReason *reason);
