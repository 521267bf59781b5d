/* The expressions of --constraint, such as "intel&(ib|opa)" or "[rack1*2&rack2*4]". */
#pragma once

#include "base/arena.h"
#include "base/truth.h"

/* A feature, or a group in parentheses or brackets. */
typedef struct {
    gboolean after_or;   /* "|" stands before it, and not "&" or "," */
    const char *feature; /* NULL for a group */
    ScList terms;        /* of a group: ScFeatureTerm */
    gint64 nodes;        /* the count after "*", or 0 */
} ScFeatureTerm;

typedef struct {
    ScFeatureTerm whole;
    ScList features;      /* strings: all that it names */
    ScList counted;       /* ScFeatureTerm: those that have a count */
    gboolean wants_alike; /* as with [a|b]: all nodes must have the same one */
} ScConstraint;

/* NULL if `text` is malformed. */
const ScConstraint *sc_slurm_parse_constraint(ScArena *arena, const char *text);
/* Whether a node with `features` meets `term`. `others` is the answer for any other feature. */
ScTruth sc_slurm_meets(const ScFeatureTerm *term, ScList features, ScTruth others);
