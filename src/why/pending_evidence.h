/* LSF gives the same pending reason whether something is busy or too small. This finds out, for
 * each reason of a job, whether the job was found able to get what the reason names. */
#pragma once

#include "result/result.h"
#include "why/pending_reasons.h"

/* One of LSF's reasons, with its meaning. */
typedef struct {
    const ScPendingReason *given;
    ScMeaning meaning;
} ScKnownReason;

/* A pending job, and all that is known about it. */
typedef struct {
    ScResult *result; /* of its request; nothing in it stops the job for good */
    const ScClusterState *state;
    gint64 now;
    ScList stated;  /* ScLimit: those whose size LSF's reasons give */
    ScList reasons; /* ScKnownReason */
} ScPendingJob;

/* A set of causes, as in SC_CAUSE(LOAD) | SC_CAUSE(LIMIT). */
#define SC_CAUSE(name) (1U << SC_CAUSE_##name)
#define SC_BUSY_CAUSES                                                                             \
    (SC_CAUSE(HOST_LIMIT) | SC_CAUSE(BUSY_SLOTS) | SC_CAUSE(BUSY_HOSTS) | SC_CAUSE(RESERVATION))

/* The first of the job's reasons that has one of `causes`, or NULL. */
const ScKnownReason *sc_pending_find(const ScPendingJob *pending, guint causes);
/* On how many hosts those reasons hold; SC_OPEN if one of them does not say. */
gint64 sc_pending_hosts(const ScPendingJob *pending, guint causes);
/* The smallest of the job's limits that `reason` may be about, or NULL. */
const ScCap *sc_pending_cap(const ScPendingJob *pending, const ScKnownReason *reason);
/* Whether the job's whole request is known, and has a placement on hosts of known size. */
gboolean sc_pending_fits_hosts(const ScPendingJob *pending);

/* Why it cannot be said that the job only waits. */
typedef struct {
    ScCode code;
    const ScStatement *statement; /* NULL if it can */
} ScObjection;

/* Also adds what is missing to "Not checked". */
ScObjection sc_pending_objection(const ScPendingJob *pending);
