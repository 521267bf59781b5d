/* The conditions of #if and #elif, such as "time(8:00-18:00) && !time(6:00:00-1:00:00)". */
#pragma once

#include "cluster/week.h"

typedef enum { SC_CONDITION_OK, SC_CONDITION_INVALID, SC_CONDITION_TOO_DEEP } ScConditionStatus;

/* Whether `text` starts like a condition. If not, the "#if" before it begins a comment. */
gboolean sc_is_condition(const char *text);
/* Sets `week` to the minutes in which the condition holds. */
ScConditionStatus sc_condition_parse(const char *text, ScWeek *week);
