/* Which differences in the hosts' totals of memory, swap and tmp space a job can tell. A few
 * megabytes seldom change what its select, its reservations or its limits allow on a host. */
#pragma once

#include "cluster/hosts/alike_hosts.h"
#include "eval/evaluation.h"

typedef struct ScSizeTests ScSizeTests;

typedef struct {
    const guint *of; /* the class of each of a kind's `sizes` */
    guint count;
} ScSizeClasses;

/* Collects all that the plan and `caps` (ScCap) compare with a host's totals. */
const ScSizeTests *sc_size_tests(const ScEvaluation *eval, const ScPlan *plan, ScList caps);
/* Sizes are in one class only if each of these comparisons comes out the same for them. */
ScSizeClasses sc_size_classes(const ScSizeTests *tests, const ScHostKind *kind);
