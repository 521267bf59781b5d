/* Records the files and output that each reason has used, with their age and wholeness. */
#pragma once

#include "eval/evaluation.h"

void sc_record_facts(ScEvaluation *eval);
