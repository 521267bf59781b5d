#include "resreq/tree.h"

#include <string.h>

const char *const sc_section_names[] = {"select", "order", "rusage",   "span",
                                        "same",   "cu",    "affinity", NULL};
const char *const sc_level_names[] = {"thread", "core", "socket", "numa", "cpu", "mcm", NULL};
const char *const sc_method_names[] = {"job", "host", "task", NULL};
const char *const sc_scope_names[] = {"intask", "injob", "alljobs", NULL};

const char *sc_level_name(ScLevel level)
{
    return level == SC_NO_LEVEL ? "" : sc_level_names[level - SC_THREAD];
}

const char *sc_order_signs(const ScOrderKey *key)
{
    static const char *const signs[2][2] = {{"", "-"}, {"!", "!-"}};
    return signs[key->resort][key->reversed];
}

ScResreq *sc_resreq_of_simple(ScArena *arena, ScSimple *simple)
{
    ScTerm *term = SC_MAKE(arena, ScTerm, SC_THE_REST, simple);
    ScBranch *branch = SC_MAKE(arena, ScBranch, .terms = sc_list_of(arena, term));
    return SC_MAKE(arena, ScResreq, .branches = sc_list_of(arena, branch));
}

ScSimple *sc_resreq_simple(const ScResreq *resreq)
{
    const ScBranch *branch = sc_list_first(resreq->branches);
    if (resreq->branches.length > 1 || branch->compound)
        return NULL;
    return ((const ScTerm *)sc_list_first(branch->terms))->simple;
}

ScList sc_resreq_simples(ScArena *arena, const ScResreq *resreq)
{
    ScList simples = {0};
    SC_EACH (const ScBranch, branch, resreq->branches) {
        SC_EACH (const ScTerm, term, branch->terms)
            sc_list_add(arena, &simples, term->simple);
    }
    return simples;
}

gboolean sc_simple_has(const ScSimple *simple, ScSection section)
{
    const void *const parts[SC_SECTIONS] = {
        simple->select,     simple->order.items, simple->rusage.items, simple->span,
        simple->same.items, simple->cu,          simple->affinity};
    return parts[section] != NULL;
}

const ScUse *sc_choice_find(const ScChoice *choice, const char *resource)
{
    SC_EACH (const ScUse, use, choice->uses) {
        if (strcmp(use->name.text, resource) == 0)
            return use;
    }
    return NULL;
}

gboolean sc_simple_uses(const ScSimple *simple, const char *resource)
{
    SC_EACH (const ScChoice, choice, simple->rusage) {
        if (sc_choice_find(choice, resource))
            return TRUE;
    }
    return FALSE;
}

gboolean sc_simple_has_phases(const ScSimple *simple)
{
    SC_EACH (const ScChoice, choice, simple->rusage) {
        SC_EACH (const ScUse, use, choice->uses) {
            if (use->amounts.length > 1)
                return TRUE;
        }
    }
    return FALSE;
}

gboolean sc_names_have(ScList names, const char *text)
{
    SC_EACH (const ScName, name, names) {
        if (strcmp(name->text, text) == 0)
            return TRUE;
    }
    return FALSE;
}

void sc_names_unite(ScArena *arena, ScList *names, ScList more)
{
    SC_EACH (const ScName, name, more) {
        if (!sc_names_have(*names, name->text))
            sc_list_add(arena, names, name);
    }
}

guint sc_span_layouts(const ScSpan *span)
{
    return (guint)((span->hosts != 0) + (span->ptile != 0 || span->tiles.length > 0) +
                   (span->block != 0) + (span->stripe != 0));
}

gboolean sc_expr_is_chain(const ScExpr *expr)
{
    return expr->kind <= SC_EXPR_PRODUCT;
}

const ScLink *sc_expr_link(const ScExpr *expr, guint index)
{
    return expr->links.items[index];
}

void sc_expr_clauses(ScArena *arena, const ScExpr *expr, ScList *clauses)
{
    if (expr->kind != SC_EXPR_AND) {
        sc_list_add(arena, clauses, expr);
        return;
    }
    SC_EACH (const ScLink, link, expr->links)
        sc_expr_clauses(arena, link->operand, clauses);
}

void sc_expr_walk(const ScExpr *expr, void (*visit)(const ScExpr *expr, void *data), void *data)
{
    visit(expr, data);
    if (expr->operand)
        sc_expr_walk(expr->operand, visit, data);
    SC_EACH (const ScLink, link, expr->links)
        sc_expr_walk(link->operand, visit, data);
}

gboolean sc_expr_comparison(const ScExpr *expr, ScComparison *comparison)
{
    static const ScOp mirrored[] = {
        [SC_OP_EQ] = SC_OP_EQ, [SC_OP_NE] = SC_OP_NE, [SC_OP_LT] = SC_OP_GT,
        [SC_OP_LE] = SC_OP_GE, [SC_OP_GT] = SC_OP_LT, [SC_OP_GE] = SC_OP_LE};
    if ((expr->kind != SC_EXPR_EQUALITY && expr->kind != SC_EXPR_RELATION) ||
        expr->links.length != 2)
        return FALSE;
    const ScExpr *left = sc_expr_link(expr, 0)->operand;
    const ScLink *right = sc_expr_link(expr, 1);
    gboolean name_on_right = right->operand->kind == SC_EXPR_NAME &&
                             (left->kind != SC_EXPR_NAME ||
                              (!left->builtin && sc_builtin_is_string(right->operand->text)));
    if (name_on_right)
        *comparison = (ScComparison){right->operand, left, mirrored[right->op]};
    else
        *comparison = (ScComparison){left, right->operand, right->op};
    return comparison->name->kind == SC_EXPR_NAME;
}
