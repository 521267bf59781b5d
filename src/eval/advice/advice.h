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
