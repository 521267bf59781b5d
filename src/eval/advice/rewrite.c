#include "eval/advice/rewrite.h"

#include "eval/size/size.h"
#include "eval/submit/submit.h"
#include "resreq/merge_levels.h"
#include "resreq/names.h"
#include "resreq/print.h"

#include <string.h>

const char *sc_text_if_changed(ScArena *arena, const ScResreq *changed, const ScResreq *original)
{
    const char *text = sc_resreq_text(arena, changed);
    return strcmp(text, sc_resreq_text(arena, original)) != 0 ? text : NULL;
}

const char *sc_rewrite_each(ScArena *arena, const ScResreq *resreq, ScSimpleEdit *edit,
                            gint64 value)
{
    ScResreq *copy = sc_resreq_copy(arena, resreq);
    ScList simples = sc_resreq_simples(arena, copy);
    SC_EACH (ScSimple, simple, simples)
        edit(arena, simple, value);
    return sc_text_if_changed(arena, copy, resreq);
}

void sc_edit_processor_units(ScArena *arena, ScSimple *simple, gint64 value)
{
    if (!simple->affinity || sc_processor_units(simple->affinity) <= value)
        return;
    ScAffinity *affinity = simple->affinity = SC_COPY(arena, ScAffinity, simple->affinity);
    affinity->number = MIN(affinity->number, value);
    affinity->repeat = value / affinity->number;
}

void sc_edit_tile(ScArena *arena, ScSimple *simple, gint64 value)
{
    /* hosts=-1 also cancels a span that the queue would add. */
    ScSpan span = {.hosts = value || simple->span ? 0 : -1, .ptile = value};
    if (simple->span)
        span.gtile = simple->span->gtile;
    simple->span = span.hosts || span.ptile || span.gtile ? SC_COPY(arena, ScSpan, &span) : NULL;
}

static const char *choice_text(ScArena *arena, const ScChoice *choice)
{
    return sc_simple_text(arena, &(ScSimple){.rusage = sc_list_of(arena, choice)});
}

/* Choices that the edit makes equal are kept once. */
static void edit_uses_of(ScArena *arena, ScSimple *simple, ScUseEdit *edit, const void *data)
{
    ScList choices = {0};
    SC_EACH (const ScChoice, choice, simple->rusage) {
        ScChoice *edited = SC_NEW(arena, ScChoice);
        SC_EACH (const ScUse, use, choice->uses) {
            ScUse *copy = SC_COPY(arena, ScUse, use);
            edit(arena, copy, data);
            sc_list_add(arena, &edited->uses, copy);
        }
        if (!choices.length ||
            !g_str_equal(choice_text(arena, edited), choice_text(arena, sc_list_last(choices))))
            sc_list_add(arena, &choices, edited);
    }
    simple->rusage = choices;
}

void sc_edit_uses(ScArena *arena, ScResreq *copy, ScUseEdit *edit, const void *data)
{
    ScList simples = sc_resreq_simples(arena, copy);
    SC_EACH (ScSimple, simple, simples)
        edit_uses_of(arena, simple, edit, data);
}

/* `data` is the new ScAmount. If its value is 0, it only gives the unit for a bare number. */
static void edit_reserved_memory(ScArena *arena, ScUse *use, const void *data)
{
    ScAmount amount = *(const ScAmount *)data;
    const ScQuantity *old = sc_list_first(use->amounts);
    if (use->amounts.length != 1 || strcmp(use->name.text, "mem") != 0 ||
        (amount.value == 0 && old->amount.unit != SC_BARE))
        return;
    amount.value = amount.value == 0 ? old->amount.value : amount.value;
    use->amounts = sc_list_of(arena, SC_MAKE(arena, ScQuantity, .amount = amount));
}

static ScExpr *with_memory_unit(ScArena *arena, ScExpr *expr, ScUnit unit)
{
    ScComparison test;
    gboolean is_memory =
        sc_expr_comparison(expr, &test) && sc_builtin_measure(test.name->text) == SC_MEASURE_MEMORY;
    if (!is_memory && expr->kind != SC_EXPR_AND && expr->kind != SC_EXPR_OR)
        return expr;
    ScExpr *copy = SC_COPY(arena, ScExpr, expr);
    copy->links = (ScList){0};
    SC_EACH (const ScLink, link, expr->links) {
        ScLink *edited = SC_COPY(arena, ScLink, link);
        edited->operand = is_memory ? SC_COPY(arena, ScExpr, link->operand)
                                    : with_memory_unit(arena, link->operand, unit);
        if (is_memory && edited->operand->kind == SC_EXPR_NUMBER &&
            edited->operand->amount.unit == SC_BARE)
            edited->operand->amount.unit = unit;
        sc_list_add(arena, &copy->links, edited);
    }
    return copy;
}

void sc_edit_memory_unit(ScArena *arena, ScSimple *simple, gint64 value)
{
    edit_uses_of(arena, simple, edit_reserved_memory, &(ScAmount){0, (ScUnit)value});
    if (simple->select)
        simple->select = with_memory_unit(arena, simple->select, (ScUnit)value);
}

void sc_edit_memory(ScArena *arena, ScSimple *simple, gint64 value)
{
    ScAmount amount = {(double)value, SC_MB};
    sc_amount_parse(sc_memory_argument(arena, (double)value), &amount);
    edit_uses_of(arena, simple, edit_reserved_memory, &amount);
}

const char *sc_rewrite_counts(ScArena *arena, const ScResreq *resreq, gint64 tasks)
{
    ScResreq *copy = sc_resreq_copy(arena, resreq);
    SC_EACH (const ScBranch, branch, copy->branches) {
        gint64 surplus = sc_branch_counted(branch) - tasks;
        for (guint i = branch->terms.length; i > 0 && surplus > 0; i--) {
            ScTerm *term = branch->terms.items[i - 1];
            gint64 cut = CLAMP(term->count - 1, 0, surplus);
            term->count -= cut;
            surplus -= cut;
        }
    }
    return sc_text_if_changed(arena, copy, resreq);
}
