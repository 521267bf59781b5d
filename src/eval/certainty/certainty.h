/* Finds what could make a result wrong, and records it as doubts. result/certain.h then decides. */
#pragma once

#include "eval/evaluation.h"

/* Evaluates again under other values of the assumptions, and looks for gaps in the data. Fills in
 * the result's assumptions and the doubts of its reasons. */
void sc_find_doubts(ScEvaluation *eval);
