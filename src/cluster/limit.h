/* LSF's older limits, such as UJOB_LIMIT, in the form of a Limit section. limit_styles.def lists
 * them. */
#pragma once

#include "cluster/state.h"

/* The new limit applies to all users and hosts. The caller may narrow it, or name a queue. */
ScLimit *sc_limit_new_old(ScArena *arena, ScLimitStyle style, double amount, const char *location);

typedef enum { SC_DIFFERENT, SC_SIMILAR, SC_EQUIVALENT } ScLikeness;

/* How a Limit section compares with an older limit, when both apply to one job. LSF ignores an
 * older limit that has an equivalent. */
ScLikeness sc_limit_likeness(const ScLimit *section, const ScLimit *old);
