/* The one owner of "certain". It is never stored: other code only records what a reason or a
 * result depends on, and these two functions draw the conclusion. */
#pragma once

#include "result/result.h"

gboolean sc_reason_is_certain(const ScReason *reason);
gboolean sc_result_is_certain(const ScResult *result);
