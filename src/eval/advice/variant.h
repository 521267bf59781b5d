/* A variant is the job's request with some options changed. This evaluates variants, and offers
 * those that can run as suggestions. */
#pragma once

#include "eval/advice/rewrite.h"
#include "eval/evaluation.h"

/* The changes that all variants of one search have in common. */
typedef struct {
    ScEvaluation *eval;
    ScList changes;             /* ScChange */
    ScList steps;               /* ScStatement: the same for people */
    const ScQueueConfig *queue; /* the one that they move the job to, or NULL */
} ScVariants;

/* The changes (ScChange) that set one thing, such as the tasks, to `value`; none if that cannot be.
 */
typedef ScList ScChanger(const ScEvaluation *eval, ScArena *arena, gint64 value);

/* `changes` with one more. A NULL value removes the option. */
ScList sc_changes_with(ScArena *arena, ScList changes, const char *name, const char *value);
ScList sc_one_change(ScArena *arena, const char *name, const char *value);
/* `text` is the new -R: "" to remove it, or NULL if it has not changed. */
ScList sc_resreq_change(ScArena *arena, const char *text);
/* The change of -R that applies `edit` to each term; none if that changes nothing. */
ScList sc_edit_change(const ScEvaluation *eval, ScArena *arena, ScSimpleEdit *edit, gint64 value);

gboolean sc_has_enough_suggestions(const ScResult *result);
/* SC_REJECTED for any variant that cannot run, or could not be shown to have a placement. */
ScVerdict sc_variant_verdict(const ScVariants *variants, ScList changes);
/* NULL if the variant cannot run, or if there are enough suggestions. `step` may be NULL. */
ScSuggestion *sc_variant_offer(const ScVariants *variants, ScList changes, const ScStatement *step);
/* The same, but it offers nothing if `changes` is empty. */
ScSuggestion *sc_offer(const ScVariants *variants, ScList changes, const ScStatement *step);
/* The largest of `values` with which the job can run, given that smaller ones are easier; or 0. */
gint64 sc_variant_largest(const ScVariants *variants, ScChanger *changer, ScRange values);
