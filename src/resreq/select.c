#include "resreq/select.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static ScValue evaluate(const ScExpr *expr, const ScHostView *host, const char *measure);

ScValue sc_value_between(double min, double max)
{
    return (ScValue){.number = {min, max}, .defined = SC_YES};
}

ScValue sc_value_unknown(void)
{
    return (ScValue){.number = {-INFINITY, INFINITY}, .defined = SC_MAYBE};
}

ScValue sc_value_text(const char *text)
{
    return (ScValue){{-INFINITY, INFINITY}, TRUE, text, SC_YES};
}

static ScValue of_truth(ScTruth truth)
{
    return sc_value_between(truth == SC_YES, truth != SC_NO);
}

static ScTruth truth_of(ScValue value)
{
    if (value.number.min > 0 || value.number.max < 0)
        return SC_YES;
    return value.number.min == 0 && value.number.max == 0 ? SC_NO : SC_MAYBE;
}

static ScTruth is_less(ScInterval a, ScInterval b)
{
    if (a.max < b.min)
        return SC_YES;
    return a.min >= b.max ? SC_NO : SC_MAYBE;
}

static ScTruth compare(ScInterval a, ScOp op, ScInterval b)
{
    ScTruth less = is_less(a, b);
    ScTruth greater = is_less(b, a);
    const ScTruth results[] = {
        [SC_OP_LT] = less,
        [SC_OP_GE] = SC_NOT(less),
        [SC_OP_GT] = greater,
        [SC_OP_LE] = SC_NOT(greater),
        [SC_OP_NE] = MAX(less, greater),
        [SC_OP_EQ] = SC_NOT(MAX(less, greater)),
    };
    return results[op];
}

static ScValue calculate(ScInterval a, ScOp op, ScInterval b)
{
    if (op == SC_OP_DIVIDE && b.min <= 0 && b.max >= 0)
        return sc_value_unknown();
    ScInterval result = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? a.min : a.max;
        double y = corner & 2 ? b.min : b.max;
        const double results[] = {[SC_OP_ADD] = x + y,
                                  [SC_OP_SUBTRACT] = x - y,
                                  [SC_OP_MULTIPLY] = x * y,
                                  [SC_OP_DIVIDE] = op == SC_OP_DIVIDE ? x / y : 0};
        double z = results[op];
        if (isnan(z))
            return sc_value_unknown();
        /* Whether LSF divides whole numbers without a remainder is not known. */
        result = (ScInterval){MIN(result.min, op == SC_OP_DIVIDE ? MIN(z, trunc(z)) : z),
                              MAX(result.max, z)};
    }
    return sc_value_between(result.min, result.max);
}

static ScTruth has_text(const char *resource, ScValue value, const ScExpr *wanted)
{
    if ((wanted->kind != SC_EXPR_NAME && wanted->kind != SC_EXPR_STRING) || !value.text ||
        sc_text_is(wanted->text, "any") || sc_text_is(wanted->text, "local"))
        return SC_MAYBE;
    if (!sc_value_matches(resource, value.text, wanted->text))
        return SC_NO;
    return strcmp(resource, "hname") == 0 || strcmp(value.text, wanted->text) == 0 ? SC_YES
                                                                                   : SC_MAYBE;
}

static void find_measure(const ScExpr *expr, void *measure)
{
    if (expr->kind == SC_EXPR_NAME && sc_builtin_measure(expr->text) != SC_MEASURE_PLAIN)
        *(const char **)measure = expr->text;
}

static void find_bare_number(const ScExpr *expr, void *found)
{
    *(gboolean *)found |= expr->kind == SC_EXPR_NUMBER && expr->amount.unit == SC_BARE;
}

/* How LSF scales the numbers of a formula with memory in it is not known, unless the unit is MB. */
static gboolean has_unknown_units(const ScExpr *expr, const ScHostView *host)
{
    const char *measure = NULL;
    gboolean has_number = FALSE;
    sc_expr_walk(expr, find_measure, &measure);
    sc_expr_walk(expr, find_bare_number, &has_number);
    return measure && has_number &&
           host->scale.value(host->scale.data, measure, (ScAmount){1, SC_BARE}) != 1;
}

static ScTruth logic_holds(const ScExpr *expr, const ScHostView *host)
{
    ScTruth decisive = expr->kind == SC_EXPR_OR ? SC_YES : SC_NO;
    ScTruth result = SC_NOT(decisive);
    for (guint i = 0; i < expr->links.length && result != decisive; i++) {
        ScTruth truth = sc_select_holds(sc_expr_link(expr, i)->operand, host);
        result = decisive == SC_YES ? MAX(result, truth) : MIN(result, truth);
    }
    return result;
}

/* Whether `expr` compares a name with one value, which is the usual condition. */
static gboolean is_plain_comparison(const ScExpr *expr, ScComparison *test)
{
    return sc_expr_comparison(expr, test) && !sc_expr_is_chain(test->value);
}

static ScTruth comparison_holds(const ScExpr *expr, const ScComparison *test,
                                const ScHostView *host)
{
    ScValue value = host->value(host->data, test->name);
    if (!value.is_text)
        return compare(value.number, test->op,
                       evaluate(test->value, host, test->name->text).number);
    ScTruth equal =
        expr->kind == SC_EXPR_EQUALITY ? has_text(test->name->text, value, test->value) : SC_MAYBE;
    return test->op == SC_OP_NE ? SC_NOT(equal) : equal;
}

static ScValue evaluate_chain(const ScExpr *expr, const ScHostView *host)
{
    ScComparison test;
    if (is_plain_comparison(expr, &test))
        return of_truth(comparison_holds(expr, &test, host));
    gboolean compares = expr->kind == SC_EXPR_EQUALITY || expr->kind == SC_EXPR_RELATION;
    if (compares && has_unknown_units(expr, host))
        return of_truth(SC_MAYBE);
    ScValue result = evaluate(sc_expr_link(expr, 0)->operand, host, "");
    for (guint i = 1; i < expr->links.length; i++) {
        const ScLink *link = sc_expr_link(expr, i);
        ScInterval operand = evaluate(link->operand, host, "").number;
        result = compares ? of_truth(compare(result.number, link->op, operand))
                          : calculate(result.number, link->op, operand);
    }
    return result;
}

/* `measure` is the resource whose unit a bare number is in. */
static ScValue evaluate(const ScExpr *expr, const ScHostView *host, const char *measure)
{
    ScValue value;
    switch (expr->kind) {
    case SC_EXPR_NUMBER: {
        double number = host->scale.value(host->scale.data, measure, expr->amount);
        return sc_value_between(number, number);
    }
    case SC_EXPR_STRING:
        return sc_value_text(expr->text);
    case SC_EXPR_NAME:
        return host->value(host->data, expr);
    case SC_EXPR_DEFINED:
        return of_truth(host->value(host->data, expr).defined);
    case SC_EXPR_SIGNED:
        value = evaluate(expr->operand, host, measure);
        for (gsize i = strlen(expr->text); i > 0; i--)
            value = expr->text[i - 1] == '!'
                        ? of_truth(SC_NOT(truth_of(value)))
                        : sc_value_between(-value.number.max, -value.number.min);
        return value;
    case SC_EXPR_OR:
    case SC_EXPR_AND:
        return of_truth(logic_holds(expr, host));
    default:
        return evaluate_chain(expr, host);
    }
}

ScTruth sc_select_holds(const ScExpr *select, const ScHostView *host)
{
    ScComparison test;
    if (select->kind == SC_EXPR_OR || select->kind == SC_EXPR_AND)
        return logic_holds(select, host);
    return is_plain_comparison(select, &test) ? comparison_holds(select, &test, host)
                                              : truth_of(evaluate(select, host, ""));
}

void sc_select_resources(const ScExpr *select, void (*visit)(const ScExpr *name, void *data),
                         void *data)
{
    ScComparison test;
    if (select->kind == SC_EXPR_NAME || select->kind == SC_EXPR_DEFINED) {
        visit(select, data);
    } else if (select->kind == SC_EXPR_EQUALITY && sc_expr_comparison(select, &test) &&
               test.value->kind == SC_EXPR_NAME) {
        visit(test.name, data);
    } else if (select->operand) {
        sc_select_resources(select->operand, visit, data);
    } else {
        SC_EACH (const ScLink, link, select->links)
            sc_select_resources(link->operand, visit, data);
    }
}
