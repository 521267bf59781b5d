/* What qacct shows of a job that has ended, compared with what the job asked for. */
#pragma once

#include "result/result.h"

void sc_grid_explain_started(ScResult *result);
