/* Smaller or looser versions of a requirement, as text for -R. */
#pragma once

#include "resreq/tree.h"

/* Changes a copy of one simple requirement. It must replace, not alter, what that points to. */
typedef void ScSimpleEdit(ScArena *arena, ScSimple *simple, gint64 value);

/* `resreq` with `edit` applied to every term of every branch; NULL if that changes nothing. */
const char *sc_rewrite_each(ScArena *arena, const ScResreq *resreq, ScSimpleEdit *edit,
                            gint64 value);

/* Changes a copy of one reservation. It must replace, not alter, what that points to. */
typedef void ScUseEdit(ScArena *arena, ScUse *use, const void *data);
/* Applies `edit` to every reservation of `copy`, which was made by sc_resreq_copy. */
void sc_edit_uses(ScArena *arena, ScResreq *copy, ScUseEdit *edit, const void *data);
/* The text of `changed`; NULL if it is that of `original`. */
const char *sc_text_if_changed(ScArena *arena, const ScResreq *changed, const ScResreq *original);

/* Gives no task more than `value` processor units. */
ScSimpleEdit sc_edit_processor_units;
/* Puts `value` tasks on each host; with 0, lets them lie anyhow. */
ScSimpleEdit sc_edit_tile;
/* Reads the bare amounts of memory as being in the ScUnit `value`. */
ScSimpleEdit sc_edit_memory_unit;
/* Makes each reservation of memory `value` MB. */
ScSimpleEdit sc_edit_memory;

/* `resreq` with its compounds cut to `tasks`, from the last term backwards, leaving each term one
 * task at least. NULL if that changes nothing. */
const char *sc_rewrite_counts(ScArena *arena, const ScResreq *resreq, gint64 tasks);
