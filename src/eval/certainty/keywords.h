/* Names the keywords in the job's way that slotcalc does not evaluate. */
#pragma once

#include "eval/evaluation.h"

void sc_doubt_skipped_keywords(ScEvaluation *eval);
