#include "resreq/merge_levels.h"

#include "resreq/print.h"

#include <string.h>

/* Past this many pairs of rusage choices, only the first of the lower level's is merged in. */
enum { MOST_PAIRS = 4096 };

typedef struct {
    ScArena *arena;
    ScLevelResreq level;
    ScList *additions;
} Merge;

ScResreq *sc_resreq_copy(ScArena *arena, const ScResreq *resreq)
{
    ScResreq *copy = SC_NEW(arena, ScResreq);
    SC_EACH (const ScBranch, branch, resreq->branches) {
        ScBranch *new_branch = SC_COPY(arena, ScBranch, branch);
        new_branch->terms = (ScList){0};
        SC_EACH (const ScTerm, term, branch->terms)
            SC_ADD(arena, &new_branch->terms, ScTerm, term->count,
                   SC_COPY(arena, ScSimple, term->simple));
        sc_list_add(arena, &copy->branches, new_branch);
    }
    return copy;
}

static void note(Merge *merge, const char *text)
{
    SC_EACH (const ScAddition, known, *merge->additions) {
        if (known->owner == merge->level.owner && strcmp(known->text, text) == 0)
            return;
    }
    if (*text)
        SC_ADD(merge->arena, merge->additions, ScAddition, text, merge->level.owner,
               merge->level.location);
}

static ScExpr *both(ScArena *arena, ScExpr *upper, ScExpr *lower)
{
    if (!upper || !lower)
        return upper ? upper : lower;
    ScList clauses = {0};
    sc_expr_clauses(arena, upper, &clauses);
    sc_expr_clauses(arena, lower, &clauses);
    ScExpr *all = SC_MAKE(arena, ScExpr, .kind = SC_EXPR_AND, .location = upper->location);
    SC_EACH (ScExpr, clause, clauses)
        SC_ADD(arena, &all->links, ScLink, .op = SC_OP_AND, .operand = clause);
    return all;
}

static ScChoice *merge_choice(Merge *merge, const ScChoice *upper, const ScChoice *lower,
                              gboolean first_term)
{
    ScChoice *choice = SC_NEW(merge->arena, ScChoice);
    ScChoice added = {0};
    SC_EACH (const ScUse, use, upper->uses) {
        const ScUse *under = sc_choice_find(lower, use->name.text);
        ScUse *merged = SC_COPY(merge->arena, ScUse, use);
        if (under && !merged->timing && use->amounts.length <= 1 && under->amounts.length <= 1)
            merged->timing = under->timing;
        if (under && merged->method == SC_PER_DEFAULT)
            merged->method = under->method;
        sc_list_add(merge->arena, &choice->uses, merged);
    }
    SC_EACH (const ScUse, use, lower->uses) {
        /* What is reserved once for a job must not be reserved again for each later term. */
        gboolean is_once = use->method == SC_PER_DEFAULT ? !sc_builtin_find(use->name.text)
                                                         : use->method == SC_PER_JOB;
        if (!sc_choice_find(upper, use->name.text) && (first_term || !is_once))
            sc_list_add(merge->arena, &added.uses, use);
    }
    sc_list_extend(merge->arena, &choice->uses, added.uses);
    ScSimple shown = {.rusage = sc_list_of(merge->arena, &added)};
    if (added.uses.length)
        note(merge, sc_simple_text(merge->arena, &shown));
    return choice;
}

static ScList merge_rusage(Merge *merge, ScList upper, ScList lower, gboolean first_term)
{
    static const ScChoice nothing = {0};
    ScList choices = {0};
    guint lower_count = (gsize)upper.length * lower.length > MOST_PAIRS ? 1 : lower.length;
    for (guint i = 0; i < MAX(upper.length, 1); i++) {
        for (guint j = 0; j < lower_count; j++) {
            ScChoice *choice = merge_choice(merge, upper.length ? upper.items[i] : &nothing,
                                            lower.items[j], first_term);
            if (choice->uses.length)
                sc_list_add(merge->arena, &choices, choice);
        }
    }
    return lower.length ? choices : upper;
}

static void merge_simple(Merge *merge, ScSimple *upper, const ScSimple *lower, gboolean in_braces,
                         gboolean first_term)
{
    ScArena *arena = merge->arena;
    for (ScSection section = SC_SELECT; section < SC_SECTIONS; section++) {
        gboolean taken = section == SC_SELECT ||
                         (section == SC_SAME ? !in_braces : !sc_simple_has(upper, section));
        if (taken && section != SC_RUSAGE && sc_simple_has(lower, section))
            note(merge, sc_section_text(arena, lower, section));
    }
    upper->select = both(arena, upper->select, lower->select);
    upper->rusage = merge_rusage(merge, upper->rusage, lower->rusage, first_term);
    upper->order = upper->order.length ? upper->order : lower->order;
    upper->span = upper->span ? upper->span : lower->span;
    upper->cu = upper->cu ? upper->cu : lower->cu;
    upper->affinity = upper->affinity ? upper->affinity : lower->affinity;
    if (!in_braces && lower->same.length) {
        ScList names = {0};
        sc_list_extend(arena, &names, upper->same);
        sc_names_unite(arena, &names, lower->same);
        upper->same = names;
    }
}

static gboolean is_empty(const ScResreq *resreq)
{
    const ScSimple *simple = resreq ? sc_resreq_simple(resreq) : NULL;
    for (ScSection section = SC_SELECT; simple && section < SC_SECTIONS; section++) {
        if (sc_simple_has(simple, section))
            return FALSE;
    }
    return simple || !resreq;
}

/* An application's or queue's string with braces is used only if the levels above it are empty. */
static const ScResreq *merge_level(Merge *merge, const ScResreq *upper)
{
    const ScResreq *lower = merge->level.resreq;
    if (is_empty(lower))
        return upper;
    const ScSimple *simple = sc_resreq_simple(lower);
    if (!simple && is_empty(upper))
        note(merge, sc_resreq_text(merge->arena, lower));
    if (!simple)
        return is_empty(upper) ? lower : upper;
    gboolean in_braces = !sc_resreq_simple(upper);
    if (in_braces && simple->rusage.length > 1)
        return NULL;
    ScResreq *merged = sc_resreq_copy(merge->arena, upper);
    SC_EACH (const ScBranch, branch, merged->branches) {
        SC_EACH (const ScTerm, term, branch->terms)
            merge_simple(merge, term->simple, simple, in_braces,
                         term == sc_list_first(branch->terms));
    }
    return merged;
}

const ScResreq *sc_resreq_merge_levels(ScArena *arena, const ScResreq *job,
                                       ScLevelResreq application, ScLevelResreq queue,
                                       ScList *additions)
{
    const ScResreq *merged =
        sc_resreq_simple(job) ? merge_level(&(Merge){arena, application, additions}, job) : job;
    const ScResreq *whole = merge_level(&(Merge){arena, queue, additions}, merged);
    return whole || merged == job ? whole : merged;
}
