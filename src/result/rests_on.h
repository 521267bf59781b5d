/* What a reason or a verdict rests on, as one list for reports. */
#pragma once

#include "result/result.h"

typedef struct {
    const char *type; /* "rule", "fact" or "assumption" */
    const char *name; /* of a rule or a file; NULL for an assumption */
    const char *text;
    const char *evidence, *source, *other; /* of a rule; the last may be NULL */
    gint64 age;                            /* of a fact, in seconds; -1 if it is not known */
    gboolean tested;                       /* the reason stands under the rule's other readings */
    gboolean holds;                        /* FALSE if this keeps the reason from being certain */
} ScBasis;

/* A list of ScBasis: the rules, then the facts, then the assumptions. */
ScList sc_rests_on(ScArena *arena, const ScResult *result, const ScGrounds *grounds,
                   ScVerdict effect);
