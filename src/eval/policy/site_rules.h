/* Applies the rules of slotcalc.conf: first their defaults, and then what they require. */
#pragma once

#include "eval/policy/job_fields.h"

/* Has `evaluate` judge the request with the site's defaults, and adds a reason or a warning for
 * each rule that it breaks. The evaluation's `request` has the defaults, and its `input` does not.
 */
ScEvaluation *sc_evaluate_with_site_rules(const ScInput *input, ScEvaluator *evaluate);
/* The error in `result` about a name in the default of `rule` that the cluster lacks; or NULL. */
const ScDiag *sc_unknown_name_in_default(const ScResult *result, const ScSiteRule *rule);
