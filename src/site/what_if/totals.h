/* Counts what a proposal changes for a stream of jobs. Its memory grows with the number of users,
 * queues and different sizes, but not with the number of jobs. */
#pragma once

#include "site/replay/replay.h"
#include "site/what_if/compare.h"
#include "site/what_if/proposal.h"

typedef enum {
    SC_NEWLY_NEVER,
    SC_NEWLY_REFUSED,
    SC_NEWLY_KILLED, /* it ran for longer than the run limit that it would now get */
    SC_NEWLY_FREED,
    SC_EFFECTS,
    SC_NO_EFFECT = SC_EFFECTS
} ScEffect;

/* The jobs of one user, one queue, or one limit in one queue. */
typedef struct {
    const char *name;
    gint64 jobs; /* of a user or a queue: all that were judged */
    gint64 by_effect[SC_EFFECTS];

    /* Of a limit, or of any other cause */
    ScEffect effect;
    const char *queue;
    ScOutcome reason; /* of the first job: why it is stopped, or was */
    ScList examples;  /* the ids of the first jobs */
    gint64 uncertain;
} ScTotal;

typedef struct {
    GHashTable *by_key;
    ScList list; /* in the order found; after sc_what_if_finish, the largest first */
} ScTotals;

/* The jobs of a queue for which one limit has changed in the same way. */
typedef struct {
    const char *queue;
    ScSizeKind measure;
    ScBound bounds[SC_CONFIGURATIONS];
    GHashTable *sizes; /* from a gint64 size to the gint64 number of jobs */
} ScHistogram;

typedef struct {
    ScArena *arena;
    const ScProposal *proposal;
    ScReplay *replays[SC_CONFIGURATIONS]; /* they know each cluster's users */
    ScAlikeJobs *alike;                   /* keeps ScOutcomes */

    ScTotal all;
    gint64 not_judged;                   /* the request is not shown, or is not to LSF */
    gint64 still_stuck;                  /* under both configurations */
    gint64 unchecked;                    /* under at least one configuration */
    gint64 limits_left_out, kept_merged; /* see ScOutcomes */
    ScTotals limits, queues, users;
    ScTotals histograms; /* ScHistogram */
} ScWhatIf;

/* What the proposal does to one job. It is valid until the next job is added. */
typedef struct {
    ScEffect effect;
    const ScOutcomes *outcomes; /* NULL if the job was not judged */
} ScJobChange;

/* It lives in the arena of `replay`, which is of the present cluster. */
ScWhatIf *sc_what_if_new(ScReplay *replay, const ScProposal *proposal);
ScJobChange sc_what_if_add(ScWhatIf *what_if, const ScJob *job);
void sc_what_if_finish(ScWhatIf *what_if);
/* The jobs that can run now, and would never start or be refused. */
gint64 sc_total_stuck(const ScTotal *total);
gint64 sc_total_changed(const ScTotal *total);
