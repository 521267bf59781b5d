/* The settings and inferred rules that the arithmetic depends on. Where one is not known, asking
 * for it marks a guess, which the pass is then tried without. */
#ifndef SC_EVAL_SETTINGS_H
#define SC_EVAL_SETTINGS_H

#include "eval/evaluation.h"
#include "resreq/contradiction.h"

guint sc_guess(ScEvaluation *eval, ScAssumption guess);
guint sc_guess_values(ScAssumption guess);
/* What value 0 takes to be true. */
const char *sc_guess_text(ScAssumption guess);

/* Whether -x and affinity make slots exceed tasks. */
gboolean sc_rule_charges_allocation(ScEvaluation *eval);
/* The processor unit that is one slot. */
ScLevel sc_rule_slot_level(ScEvaluation *eval);
/* How a reservation with `written` as its method is made; never SC_PER_DEFAULT. */
ScMethod sc_rule_method(ScEvaluation *eval, ScMethod written);

ScMethod sc_rule_resource_method(ScEvaluation *eval, const char *name, ScMethod written);
gboolean sc_rule_schedules_by_slot(ScEvaluation *eval);
/* Whether the user is among `names`. `harmful` is the answer that would count against the job. */
ScTruth sc_rule_user_in(ScEvaluation *eval, ScList names, ScTruth harmful);

typedef enum { SC_IN_RESREQ, SC_IN_MEMORY_LIMIT, SC_IN_LIMIT_SECTION } ScAmountUse;

gboolean sc_rule_unit_is_known(const ScEvaluation *eval);
ScUnit sc_rule_bare_unit(ScEvaluation *eval, ScAmountUse use);
double sc_rule_memory_mb(ScEvaluation *eval, ScAmount amount, ScAmountUse use);
/* An amount in -R: in MB for memory and disk, else as it stands. */
double sc_rule_amount(ScEvaluation *eval, const char *resource, ScAmount amount);
double sc_rule_amount_in(ScEvaluation *eval, const char *resource, ScAmount amount,
                         ScAmountUse use);
ScScale sc_rule_scale(ScEvaluation *eval);

#endif
