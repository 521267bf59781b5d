/* Compares -W with the RUNLIMIT of a queue or an application. */
#pragma once

#include "eval/evaluation.h"

void sc_check_run_limit(ScEvaluation *eval, const ScQueueConfig *config);
