/* What follows from the request alone, without the hosts. */
#pragma once

#include "eval/evaluation.h"
#include "eval/size/memory.h"

/* In size.c. Slots, hosts and memory, as far as the request alone decides them. Fills in the sizes
 * of `plan` and of its terms. */
void sc_size_plan(ScEvaluation *eval, ScPlan *plan);
/* The slots that one task is charged, on any host. */
ScRange sc_task_slots(ScEvaluation *eval, const ScSimple *simple);
/* How many processor units one task asks for. */
gint64 sc_processor_units(const ScAffinity *affinity);

/* In contradictions.c. Requests that no cluster could ever start, because they contradict
 * themselves. Adds a reason to `plan` for each contradiction in a term that must have tasks. */
void sc_find_contradictions(ScEvaluation *eval, ScPlan *plan);
/* What a term's reservation of `resource` demands of its hosts. Unlike sc_reservation_of, this
 * applies the rules for what is reserved once for the job, and for tasks of several slots. */
ScReservation sc_demand_of(ScEvaluation *eval, const ScTermPlan *term, const ScChoice *choice,
                           const char *resource);
