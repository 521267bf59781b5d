/* Smaller or looser versions of a requirement, as changes (ScChange) of -R. A function returns
 * none if its edit changes nothing. */
#pragma once

#include "eval/advice/own_text.h"
#include "eval/evaluation.h"

/* Changes a copy of one simple requirement. It must replace, not alter, what that points to. */
typedef void ScSimpleEdit(ScArena *arena, ScSimple *simple, gint64 value);

/* Applies `edit` to every term of every branch. */
ScList sc_edit_change(const ScEvaluation *eval, ScArena *arena, ScSimpleEdit *edit, gint64 value);

/* Changes a copy of one reservation. It must replace, not alter, what that points to. */
typedef void ScUseEdit(ScArena *arena, ScUse *use, const void *data);
/* Applies `edit` to every reservation of `copy`, which was made by sc_resreq_copy. */
void sc_edit_uses(ScArena *arena, ScResreq *copy, ScUseEdit *edit, const void *data);

/* Gives no task more than `value` processor units. */
ScSimpleEdit sc_edit_processor_units;
/* Puts `value` tasks on each host; with 0, lets them lie anyhow. */
ScSimpleEdit sc_edit_tile;

/* Returns what to write for an amount of memory. `at_least` is the resource of which the job wants
 * that much or more; NULL if the amount is not such a lower bound. */
typedef ScAmount ScAmountEdit(ScAmount amount, const char *at_least, const void *data);
/* Applies `edit` to the amounts of memory in rusage and in select. */
void sc_edit_memory(ScArena *arena, ScSimple *simple, ScAmountEdit *edit, const void *data);
/* The same for each term. */
ScList sc_memory_edit_change(const ScEvaluation *eval, ScArena *arena, ScAmountEdit *edit,
                             const void *data);

/* Cuts the compounds to `tasks`, from the last term backwards, leaving each term one task at least.
 */
ScList sc_counts_change(const ScEvaluation *eval, ScArena *arena, gint64 tasks);
