/* Finds changes with which a request to another scheduler can run. */
#pragma once

#include "sched/case.h"
#include "sched/change.h"
#include "sched/verdict/losses.h"

typedef struct {
    ScArena *arena; /* for everything that the search makes */
    const ScForeign *job;
    const ScCluster *cluster;
    const ScContext *context;
    ScWants wants;
    gint64 evaluations_left; /* there is a limit, so that a large cluster gets a quick answer */
    gboolean takes_risks;    /* a fix may have a caveat that names what could still stop it */
} ScFixSearch;

/* A changed request that was evaluated, and can run without a new warning. */
typedef struct {
    ScList changes; /* ScForeignChange */
    gboolean moves; /* to another queue, or another class of service */
    ScWants wants;
    ScForeignLoss loss;
    const ScResult *result;
    const ScForeign *job; /* with the changes */
} ScForeignFix;

/* Returns every fix (ScForeignFix) that it finds, in no useful order. */
ScList sc_search_foreign_fixes(ScFixSearch *search);
/* Whether nothing stands against a changed request, not even an obstacle that is not proved. */
gboolean sc_foreign_may_run(const ScResult *result);
