/* A variant is the job's request with some options changed. This evaluates variants, and collects
 * those that can run. fixes.c then chooses among them. */
#pragma once

#include "eval/advice/review.h"
#include "eval/advice/rewrite.h"

/* The kinds of fix, in the order in which they are offered. */
typedef enum { SC_FIX_SLIP, SC_FIX_QUEUE, SC_FIX_SMALLER } ScFixKind;

typedef struct {
    ScSuggestion suggestion;
    ScFixKind kind;
    ScLosses losses;
    gboolean moved;                       /* to another queue */
    double minutes, memory_limit, memory; /* that it gets, as review.h measures them */
} ScFound;

/* All that is tried for one job. */
typedef struct {
    ScEvaluation *job;    /* the suggestions change its request, and live as long as its result */
    ScEvaluation *wanted; /* a fix says what it gives up of this: the job, or the job corrected */
    ScList found;         /* ScFound */
    guint evaluations;
} ScSearch;

/* The variants of one request: the job's own, or one that has some changes already. */
typedef struct {
    ScSearch *search;
    ScEvaluation *eval;    /* of that request */
    ScList steps, remarks; /* ScStatement: those changes for people, and what they give up */
    ScFixKind kind;
    gboolean lowers_resources; /* such as a licence, which the review does not measure */
    ScEvaluation *first_sized; /* of the requests on the way from the job to this one, or NULL */
    /* If set, a variant need not run. It only has to remove this reason of `eval`, and is then
     * added to `partial` (ScSuggestion), with changes to the request of `eval`. */
    const ScReason *obstacle;
    ScList *partial;
} ScVariants;

/* The changes (ScChange) that set one thing, such as the tasks, to `value`; none if that cannot be.
 */
typedef ScList ScChanger(ScEvaluation *eval, ScArena *arena, gint64 value);

/* `changes` with one more. A NULL value removes the option. */
ScList sc_changes_with(ScArena *arena, ScList changes, const char *name, const char *value);
ScList sc_one_change(ScArena *arena, const char *name, const char *value);

/* Makes `next` the variants of the request with `changes`. FALSE if bsub could not read that.
 * `step` may be NULL. */
gboolean sc_variants_after(const ScVariants *variants, ScList changes, const ScStatement *step,
                           ScVariants *next);
/* SC_REJECTED for any variant that cannot run, or could not be shown to have a placement. */
ScVerdict sc_variant_verdict(const ScVariants *variants, ScList changes);
/* NULL if the variant cannot run, fails its review, or was found before. `step` may be NULL. */
ScSuggestion *sc_variant_offer(const ScVariants *variants, ScList changes, const ScStatement *step);
/* The same, but it offers nothing if `changes` is empty. */
ScSuggestion *sc_offer(const ScVariants *variants, ScList changes, const ScStatement *step);
/* The largest of `values` with which the job can run, given that smaller ones are easier; or 0. */
gint64 sc_variant_largest(const ScVariants *variants, ScChanger *changer, ScRange values);
