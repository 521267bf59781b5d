/* Slots, hosts and memory as far as the request alone decides them. */
#ifndef SC_EVAL_SIZE_SIZE_H
#define SC_EVAL_SIZE_SIZE_H

#include "eval/evaluation.h"

/* Fills in the sizes of `plan` and of its terms. */
void sc_size_plan(ScEvaluation *eval, ScPlan *plan);
/* What one task is charged, whatever its host. */
ScRange sc_task_slots(ScEvaluation *eval, const ScSimple *simple);
/* The processor units of one task. */
gint64 sc_affinity_units(const ScAffinity *affinity);

#endif
