/* The one call in which every way into slotcalc ends. */
#ifndef SC_EVAL_EVALUATE_H
#define SC_EVAL_EVALUATE_H

#include "cluster/cluster.h"
#include "cluster/members.h"
#include "result/result.h"

/* What varies from one call to the next. */
typedef struct {
    ScUser user;
    gint64 time;        /* Unix time */
    gboolean submitted; /* LSF has accepted the job, and usage of any age is from its own time */
    gboolean merged;    /* its -R has the queue's and the application's in it already */
    gboolean charges_allocation; /* LSB_ENABLE_HPC_ALLOCATION is seen to be on */
    gboolean own_rules;      /* the job is another scheduler's, and LSF's settings do not apply */
    gboolean counts_threads; /* that scheduler's cores are likely to be threads */
    ScList limits;           /* ScLimit: those that are known for this job alone */
} ScContext;

/* Judges a settled request. NULL if a figure is past one of slotcalc's limits. */
ScResult *sc_evaluate(const ScRequest *request, const ScCluster *cluster, const ScContext *context,
                      GError **error);

#endif
