/* A result in the words of the scheduler whose request it is. */
#ifndef SC_SCHED_VERDICT_WORDS_H
#define SC_SCHED_VERDICT_WORDS_H

#include "eval/evaluate.h"

void sc_reword_result(ScResult *result, const ScCluster *cluster);

#endif
