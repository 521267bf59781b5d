/* The other queues that a job could go to. They are ruled out and ranked by their configuration
 * alone, so that few of them need to be evaluated. */
#pragma once

#include "eval/advice/variant.h"

typedef struct {
    const ScQueueConfig *queue;
    ScLosses losses;         /* the least that the job would give up there */
    double minutes;          /* the longest run there; INFINITY if no limit is known */
    gboolean is_urgent;      /* its priority is much higher than that of the job's queue */
    gboolean may_refuse;     /* it is not known whether the user may use it */
    gboolean shares_hosts;   /* with the job's queue */
    gboolean is_special;     /* it adds to -R, or takes only some sizes or at some times */
    gint64 priority_change;  /* up or down */
    gboolean only_unchanged; /* it is meant for larger jobs, but may have the hosts asked for */
    guint position;          /* of two moves that are otherwise equal, the lower comes first */
    gboolean is_ranked;      /* `losses` includes what the limits on slots take away */
} ScMove;

/* ScMove: those that lose least first, and of those the ones that are most like the job's queue. */
ScList sc_find_moves(ScEvaluation *eval);
/* The limits on slots are looked up only for a queue that is about to be tried. If that has been
 * done for the move at `index`, returns TRUE. Otherwise it does so, which may add to the move's
 * losses and put it later in `moves`. The caller must then look at `index` again. */
gboolean sc_rank_move(const ScEvaluation *eval, ScList moves, guint index);
/* The changes that make `move`, and that keep what the job had by default in its own queue. Adds
 * their steps and remarks to `variants`. */
ScList sc_move_changes(ScVariants *variants, const ScMove *move);
/* The least memory, in MB, that RESRSV_LIMIT lets a job reserve. `queue` may be NULL. */
double sc_least_memory(ScEvaluation *eval, const ScQueueConfig *queue);
