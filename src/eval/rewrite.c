#include "eval/rewrite.h"

#include "eval/size.h"
#include "eval/tasks.h"
#include "resreq/print.h"

#include <string.h>

/* A copy down to the simple requirements, which share their sections with the original. */
static ScResreq *copy_resreq(ScArena *arena, const ScResreq *resreq)
{
    ScResreq *copy = SC_NEW(arena, ScResreq);
    SC_EACH (const ScBranch, branch, resreq->branches) {
        ScBranch *twin = SC_COPY(arena, ScBranch, branch);
        twin->terms = (ScList){0};
        SC_EACH (const ScTerm, term, branch->terms) {
            ScTerm fresh = {term->count, SC_COPY(arena, ScSimple, term->simple)};
            sc_list_add(arena, &twin->terms, SC_COPY(arena, ScTerm, &fresh));
        }
        sc_list_add(arena, &copy->branches, twin);
    }
    return copy;
}

static const char *text_if_changed(ScArena *arena, const ScResreq *changed,
                                   const ScResreq *original)
{
    const char *text = sc_resreq_text(arena, changed);
    return strcmp(text, sc_resreq_text(arena, original)) != 0 ? text : NULL;
}

const char *sc_rewrite_each(ScArena *arena, const ScResreq *resreq, ScSimpleEdit *edit,
                            gint64 value)
{
    ScResreq *copy = copy_resreq(arena, resreq);
    ScList simples = sc_resreq_simples(arena, copy);
    SC_EACH (ScSimple, simple, simples)
        edit(arena, simple, value);
    return text_if_changed(arena, copy, resreq);
}

void sc_edit_cap_units(ScArena *arena, ScSimple *simple, gint64 value)
{
    if (!simple->affinity || sc_affinity_units(simple->affinity) <= value)
        return;
    ScAffinity *affinity = simple->affinity = SC_COPY(arena, ScAffinity, simple->affinity);
    affinity->number = MIN(affinity->number, value);
    affinity->repeat = value / affinity->number;
}

const char *sc_rewrite_counts(ScArena *arena, const ScResreq *resreq, gint64 tasks)
{
    ScResreq *copy = copy_resreq(arena, resreq);
    SC_EACH (const ScBranch, branch, copy->branches) {
        gint64 surplus = sc_branch_counted(branch) - tasks;
        for (guint i = branch->terms.length; i > 0 && surplus > 0; i--) {
            ScTerm *term = branch->terms.items[i - 1];
            gint64 cut = CLAMP(term->count - 1, 0, surplus);
            term->count -= cut;
            surplus -= cut;
        }
    }
    return text_if_changed(arena, copy, resreq);
}
