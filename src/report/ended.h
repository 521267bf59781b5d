/* Writes how a job ended, and what it used of what it asked for. */
#pragma once

#include "report/page.h"
#include "result/result.h"

#include <jansson.h>

/* `result` must have `ended`. */
void sc_report_ended(ScPage *page, const ScResult *result);
/* The value of the field "ended"; null if the job has not ended. */
json_t *sc_ended_json(const ScResult *result);
