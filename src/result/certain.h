/* The one owner of "certain". It is never stored. Other code only records the rules, facts and
 * assumptions that a reason rests on, and these functions draw the conclusion from that record. */
#pragma once

#include "result/result.h"

/* Whether a reason with these grounds and this effect can rely on `rule`: the rule is proven, or
 * the reason stands under the rule's other readings too. */
gboolean sc_rule_holds(const ScGrounds *grounds, ScRule rule, ScVerdict effect);
gboolean sc_reason_is_certain(const ScReason *reason);
gboolean sc_result_is_certain(const ScResult *result);
/* If the verdict is not certain, adds all that keeps it from being so to the result's assumptions.
 */
void sc_result_list_assumptions(ScResult *result);
