/* What a changed request to another scheduler gives up. */
#pragma once

#include "sched/case.h"

/* What a request asks for, in the terms that its user cares about. An amount is 0 for none. */
typedef struct {
    double minutes;             /* that it may run; INFINITY if no limit is known */
    gboolean has_time;          /* it asks for that time itself */
    const ScQueueConfig *queue; /* NULL if it is not known */
    ScComponent tasks;
    gboolean exclusive;
} ScWants;

typedef struct {
    double weight;     /* 0 if nothing is lost; the more the user would mind, the larger */
    double worst_part; /* the smallest part that is left of the time or the memory; 1 for all */
    ScList remarks;    /* ScStatement */
} ScForeignLoss;

/* `job` must have a component. */
ScWants sc_foreign_wants(const ScForeign *job, const ScCluster *cluster, const ScContext *context);
ScForeignLoss sc_foreign_loss(ScArena *arena, const ScWants *before, const ScWants *after,
                              ScNouns nouns);
