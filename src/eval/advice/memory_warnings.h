/* Memory is where requests go wrong most often. -M, select and rusage each take an amount, and the
 * unit of an amount without one depends on the cluster. */
#ifndef SC_EVAL_ADVICE_MEMORY_WARNINGS_H
#define SC_EVAL_ADVICE_MEMORY_WARNINGS_H

#include "eval/evaluation.h"

/* Warns of amounts that are probably in the wrong unit, or that disagree with each other. */
void sc_add_memory_warnings(ScEvaluation *eval);

#endif
