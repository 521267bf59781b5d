#include "resreq/contradiction.h"

#include <string.h>

/* What one clause says about one resource, such as "mem > 4". */
typedef struct {
    const ScExpr *clause;
    const char *resource;
    ScOp op;
    double number;
    const char *text; /* NULL when a number is compared */
} Claim;

/* The tightest claims about a resource so far. */
typedef struct {
    Claim lower, upper, text;
} Bounds;

/* What is known if all clauses of one && expression, and of those around it, are true. */
typedef struct Scope {
    const struct Scope *outer;
    GHashTable *bounds;
    ScScale scale;
    ScConflict *conflict;
} Scope;

static gboolean can_hold(const ScExpr *expr, gboolean negated, const Scope *outer);

static const ScOp opposites[] = {
    [SC_OP_EQ] = SC_OP_NE, [SC_OP_NE] = SC_OP_EQ, [SC_OP_LT] = SC_OP_GE,
    [SC_OP_LE] = SC_OP_GT, [SC_OP_GT] = SC_OP_LE, [SC_OP_GE] = SC_OP_LT};

/* Skips leading "!" and "-" signs. Each "!" flips `*negated`; a "-" does not change the truth. */
static const ScExpr *strip_signs(const ScExpr *expr, gboolean *negated)
{
    for (; expr->kind == SC_EXPR_SIGNED; expr = expr->operand) {
        for (const char *sign = expr->text; *sign; sign++)
            *negated ^= *sign == '!';
    }
    return expr;
}

static gboolean read_claim(const ScExpr *clause, gboolean negated, ScScale scale, Claim *claim)
{
    const ScExpr *expr = strip_signs(clause, &negated);
    ScComparison test;
    *claim = (Claim){.clause = clause, .op = SC_OP_NE};
    if (expr->kind == SC_EXPR_NAME && !sc_builtin_is_string(expr->text)) {
        claim->resource = sc_builtin_canonical(expr->text);
    } else if (sc_expr_comparison(expr, &test)) {
        claim->resource = sc_builtin_canonical(test.name->text);
        claim->op = test.op;
        gboolean is_text =
            test.value->kind == SC_EXPR_STRING ||
            (test.value->kind == SC_EXPR_NAME && sc_builtin_is_string(claim->resource));
        if (test.value->kind == SC_EXPR_NUMBER)
            claim->number = scale.value(scale.data, claim->resource, test.value->amount);
        else if (is_text && expr->kind == SC_EXPR_EQUALITY &&
                 strcmp(claim->resource, "status") != 0 && strcmp(test.value->text, "any") != 0 &&
                 strcmp(test.value->text, "local") != 0)
            claim->text = test.value->text;
        else
            return FALSE;
    } else {
        return FALSE;
    }
    claim->op = negated ? opposites[claim->op] : claim->op;
    return TRUE;
}

static gboolean bounds_below(const Claim *claim)
{
    return !claim->text &&
           (claim->op == SC_OP_GT || claim->op == SC_OP_GE || claim->op == SC_OP_EQ);
}

static gboolean bounds_above(const Claim *claim)
{
    return !claim->text &&
           (claim->op == SC_OP_LT || claim->op == SC_OP_LE || claim->op == SC_OP_EQ);
}

static gboolean leaves_no_room(const Claim *lower, const Claim *upper)
{
    return lower->clause && upper->clause &&
           (lower->number > upper->number ||
            (lower->number == upper->number && (lower->op == SC_OP_GT || upper->op == SC_OP_LT)));
}

/* The known clause that rules `claim` out, or NULL. */
static const ScExpr *contradicted_by(const Bounds *bounds, const Claim *claim)
{
    if (claim->text) {
        const char *known = bounds->text.text;
        gboolean clashes =
            known && (claim->op == SC_OP_EQ ? !sc_value_matches(claim->resource, known, claim->text)
                                            : strcmp(known, claim->text) == 0);
        return clashes ? bounds->text.clause : NULL;
    }
    if (bounds_below(claim) && leaves_no_room(claim, &bounds->upper))
        return bounds->upper.clause;
    if (bounds_above(claim) && leaves_no_room(&bounds->lower, claim))
        return bounds->lower.clause;
    gboolean pinned = bounds->lower.clause && bounds->upper.clause &&
                      bounds->lower.number == claim->number &&
                      bounds->upper.number == claim->number;
    return claim->op == SC_OP_NE && pinned ? bounds->upper.clause : NULL;
}

static gboolean agrees(const Claim *claim, const Scope *scope)
{
    for (const Scope *level = scope; level; level = level->outer) {
        const Bounds *bounds =
            level->bounds ? g_hash_table_lookup(level->bounds, claim->resource) : NULL;
        const ScExpr *other = bounds ? contradicted_by(bounds, claim) : NULL;
        if (other) {
            *scope->conflict = (ScConflict){claim->clause, other};
            return FALSE;
        }
    }
    return TRUE;
}

/* FALSE if the claim contradicts what is known. */
static gboolean record(const Claim *claim, Scope *scope)
{
    if (!agrees(claim, scope))
        return FALSE;
    if (!scope->bounds)
        scope->bounds = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Bounds *bounds = g_hash_table_lookup(scope->bounds, claim->resource);
    if (!bounds) {
        bounds = g_new0(Bounds, 1);
        g_hash_table_insert(scope->bounds, (char *)claim->resource, bounds);
    }
    if (claim->text)
        bounds->text = *claim;
    if (bounds_below(claim) && (!bounds->lower.clause || claim->number > bounds->lower.number ||
                                (claim->number == bounds->lower.number && claim->op == SC_OP_GT)))
        bounds->lower = *claim;
    if (bounds_above(claim) && (!bounds->upper.clause || claim->number < bounds->upper.number ||
                                (claim->number == bounds->upper.number && claim->op == SC_OP_LT)))
        bounds->upper = *claim;
    return TRUE;
}

static gboolean is_conjunction(const ScExpr *expr, gboolean negated)
{
    return expr->kind == (negated ? SC_EXPR_OR : SC_EXPR_AND);
}

/* Step one: records every bound and equality in an && expression. */
static gboolean record_bounds(const ScExpr *clause, gboolean negated, Scope *scope)
{
    Claim claim;
    if (read_claim(clause, negated, scope->scale, &claim))
        return claim.op == SC_OP_NE || record(&claim, scope);
    const ScExpr *expr = strip_signs(clause, &negated);
    SC_EACH (const ScLink, link, expr->links) {
        if (is_conjunction(expr, negated) && !record_bounds(link->operand, negated, scope))
            return FALSE;
    }
    return TRUE;
}

/* Step two: checks the != and || clauses against the recorded bounds. */
static gboolean check_rest(const ScExpr *clause, gboolean negated, const Scope *scope)
{
    Claim claim;
    if (read_claim(clause, negated, scope->scale, &claim))
        return claim.op != SC_OP_NE || agrees(&claim, scope);
    const ScExpr *expr = strip_signs(clause, &negated);
    gboolean is_either = is_conjunction(expr, !negated);
    gboolean holds =
        expr->kind == SC_EXPR_NUMBER ? (expr->amount.value != 0) != negated : !is_either;
    SC_EACH (const ScLink, link, expr->links) {
        if (is_conjunction(expr, negated) && !check_rest(link->operand, negated, scope))
            return FALSE;
        holds = holds || can_hold(link->operand, negated, scope);
    }
    if (!holds)
        *scope->conflict = (ScConflict){clause, NULL};
    return holds;
}

static gboolean can_hold(const ScExpr *expr, gboolean negated, const Scope *outer)
{
    Scope scope = {outer, NULL, outer->scale, outer->conflict};
    gboolean holds = record_bounds(expr, negated, &scope) && check_rest(expr, negated, &scope);
    g_clear_pointer(&scope.bounds, g_hash_table_unref);
    return holds;
}

gboolean sc_select_contradicts(const ScExpr *select, ScScale scale, ScConflict *conflict)
{
    Scope top = {.scale = scale, .conflict = conflict};
    return !can_hold(select, FALSE, &top);
}
