/* Trying a changed request, and offering it if it can run. */
#ifndef SC_EVAL_ADVICE_VARIANT_H
#define SC_EVAL_ADVICE_VARIANT_H

#include "eval/evaluation.h"

/* The changes (ScChange) that make one member of a family of requests; none if it has no such. */
typedef ScList ScFamily(const ScEvaluation *eval, ScArena *arena, gint64 value);

/* Changes that are tried on top of others, which every suggestion needs anyway. */
typedef struct {
    ScEvaluation *eval;
    ScList base;
    const char *base_message;
} ScTrial;

/* `changes` with one more; a NULL value removes the option. */
ScList sc_changes_with(ScArena *arena, ScList changes, const char *name, const char *value);

gboolean sc_trial_is_full(const ScTrial *trial);
/* SC_REJECTED also for a request that could not be shown to have a placement. */
ScVerdict sc_trial_verdict(const ScTrial *trial, ScList changes);
/* NULL if the request cannot run, or there are enough suggestions. */
ScSuggestion *sc_trial_offer(const ScTrial *trial, ScList changes, const char *message);
/* The largest of `values` whose member can run, given that smaller ones are easier; else 0. */
gint64 sc_trial_largest(const ScTrial *trial, ScFamily *family, ScRange values);

#endif
