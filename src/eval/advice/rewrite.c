#include "eval/advice/rewrite.h"

#include "eval/size/size.h"
#include "eval/submit/submit.h"
#include "resreq/merge_levels.h"
#include "resreq/names.h"
#include "resreq/print.h"

#include <string.h>

ScList sc_edit_change(const ScEvaluation *eval, ScArena *arena, ScSimpleEdit *edit, gint64 value)
{
    ScResreq *copy = sc_resreq_copy(arena, eval->request->resreq);
    ScList simples = sc_resreq_simples(arena, copy);
    SC_EACH (ScSimple, simple, simples)
        edit(arena, simple, value);
    return sc_resreq_changes(arena, eval->request, copy);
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

typedef struct {
    ScAmountEdit *edit;
    const void *data;
} MemoryEdit;

static void edit_reserved_memory(ScArena *arena, ScUse *use, const void *data)
{
    const MemoryEdit *memory = data;
    if (use->amounts.length != 1 || strcmp(use->name.text, "mem") != 0)
        return;
    const ScQuantity *old = sc_list_first(use->amounts);
    ScAmount amount = memory->edit(old->amount, "mem", memory->data);
    use->amounts = sc_list_of(arena, SC_MAKE(arena, ScQuantity, .amount = amount));
}

static ScExpr *edit_selected_memory(ScArena *arena, ScExpr *expr, const MemoryEdit *memory)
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
                                    : edit_selected_memory(arena, link->operand, memory);
        if (is_memory && edited->operand->kind == SC_EXPR_NUMBER)
            edited->operand->amount = memory->edit(
                edited->operand->amount,
                test.op == SC_OP_GT || test.op == SC_OP_GE ? test.name->text : NULL, memory->data);
        sc_list_add(arena, &copy->links, edited);
    }
    return copy;
}

void sc_edit_memory(ScArena *arena, ScSimple *simple, ScAmountEdit *edit, const void *data)
{
    MemoryEdit memory = {edit, data};
    edit_uses_of(arena, simple, edit_reserved_memory, &memory);
    if (simple->select)
        simple->select = edit_selected_memory(arena, simple->select, &memory);
}

ScList sc_memory_edit_change(const ScEvaluation *eval, ScArena *arena, ScAmountEdit *edit,
                             const void *data)
{
    ScResreq *copy = sc_resreq_copy(arena, eval->request->resreq);
    ScList simples = sc_resreq_simples(arena, copy);
    SC_EACH (ScSimple, simple, simples)
        sc_edit_memory(arena, simple, edit, data);
    return sc_resreq_changes(arena, eval->request, copy);
}

ScList sc_counts_change(const ScEvaluation *eval, ScArena *arena, gint64 tasks)
{
    ScResreq *copy = sc_resreq_copy(arena, eval->request->resreq);
    SC_EACH (const ScBranch, branch, copy->branches) {
        gint64 surplus = sc_branch_counted(branch) - tasks;
        for (guint i = branch->terms.length; i > 0 && surplus > 0; i--) {
            ScTerm *term = branch->terms.items[i - 1];
            gint64 cut = CLAMP(term->count - 1, 0, surplus);
            term->count -= cut;
            surplus -= cut;
        }
    }
    return sc_resreq_changes(arena, eval->request, copy);
}
