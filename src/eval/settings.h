/* The cluster's settings that the arithmetic depends on. Where a setting is not known, these
 * functions use an assumption in its place. */
#pragma once

#include "eval/evaluation.h"
#include "resreq/contradiction.h"

/* Whether -x and affinity can make a job's slots more than its tasks. */
gboolean sc_charges_allocation(ScEvaluation *eval);
/* The processor unit that counts as one slot. */
ScLevel sc_slot_level(ScEvaluation *eval);
/* Whether a job may take more slots on a host than the host has CPUs. */
gboolean sc_schedules_by_slot(ScEvaluation *eval);
/* Whether rusage reserves `resource` for each task, host or job. Never SC_PER_DEFAULT. */
ScMethod sc_reservation_method(ScEvaluation *eval, const char *resource, ScMethod written);
/* Whether -gpu and each GPU_REQ are merged key by key, rather than the highest replacing the rest.
 */
gboolean sc_merges_gpu_keys(ScEvaluation *eval);

/* Where an amount is written. That decides its unit when LSF_UNIT_FOR_LIMITS is unset. */
typedef enum { SC_IN_RESREQ, SC_IN_MEMORY_LIMIT, SC_IN_LIMIT_SECTION } ScAmountUse;

gboolean sc_bare_unit_is_known(const ScEvaluation *eval);
/* The unit of an amount of memory that is written without one. */
ScUnit sc_bare_unit(ScEvaluation *eval, ScAmountUse use);
/* An amount of `resource` as a number: in MB for memory and disk space, otherwise as written. */
double sc_resource_amount(ScEvaluation *eval, const char *resource, ScAmount amount,
                          ScAmountUse use);
/* The same conversion for the amounts in select. */
ScScale sc_select_scale(ScEvaluation *eval);
/* Whether `expr` is to be read in the old syntax of select, where that gives it another meaning.
 * slotcalc does not evaluate that syntax, so such an expression rules no host out. */
gboolean sc_select_in_old_syntax(ScEvaluation *eval, const ScExpr *expr);
