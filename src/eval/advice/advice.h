/* What a result says beside its verdict. */
#pragma once

#include "eval/evaluation.h"

/* In warnings.c. What is worth saying beside the verdict: probable mistakes, and what was not
 * checked.
 */
void sc_add_warnings(ScEvaluation *eval);

/* In memory_warnings.c. Memory is where requests go wrong most often. -M, select and rusage each
 * take an amount, and the unit of an amount without one depends on the cluster. Warns of amounts
 * that are probably in the wrong unit, or that disagree with each other. */
void sc_add_memory_warnings(ScEvaluation *eval);

/* In default_limit_warnings.c. A job without -W or -M still has the limits of its queue or
 * application. Says so where they may kill the job sooner than its owner expects. */
void sc_add_default_limit_warnings(ScEvaluation *eval);

/* In fixes.c. Changes that let a job run which cannot start as it is. Each is evaluated before it
 * is offered. */
void sc_find_fixes(ScEvaluation *eval);

/* Changes that the user wants, such as a longer -W or more memory. */
typedef struct {
    ScList changes; /* ScChange */
    ScList steps;   /* ScStatement: the same for people */
} ScWish;

/* How far a job may be changed besides, so that it can run. */
typedef enum { SC_IN_ITS_QUEUE, SC_IN_ANOTHER_QUEUE, SC_IN_ANY_WAY } ScReach;

/* In fixes.c. Adds suggestions for the job with `wish`, and returns whether there are any. Each
 * says what it gives up of that. A run limit or memory that `wish` raises stays above the old one.
 */
gboolean sc_find_fixes_with(ScEvaluation *eval, ScWish wish, ScReach reach);
