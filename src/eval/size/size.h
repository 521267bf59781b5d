/* Slots, hosts and memory, as far as the request alone decides them. */
#ifndef SC_EVAL_SIZE_SIZE_H
#define SC_EVAL_SIZE_SIZE_H

#include "eval/evaluation.h"

/* Fills in the sizes of `plan` and of its terms. */
void sc_size_plan(ScEvaluation *eval, ScPlan *plan);
/* The slots that one task is charged, on any host. */
ScRange sc_task_slots(ScEvaluation *eval, const ScSimple *simple);
/* How many processor units one task asks for. */
gint64 sc_processor_units(const ScAffinity *affinity);

#endif
