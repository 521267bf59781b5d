/* The parser of select[] reads the text. What it does not know is which names are fields. */
#include "read/config/rule_condition.h"

#include "base/text.h"
#include "resreq/parse.h"

#include <string.h>

static const char *check_field(ScArena *arena, const ScExpr *name)
{
    if (sc_rule_field_of(name) != SC_RULE_FIELDS)
        return NULL;
    const char *meant = sc_text_nearest(name->text, sc_rule_field_names);
    return sc_printf(arena, "unrecognized field %s; %s", sc_text_quote(arena, name->text),
                     meant
                         ? sc_printf(arena, "did you mean %s?", meant)
                         : sc_printf(arena, "use %s", sc_text_either(arena, sc_rule_field_names)));
}

static const char *check_number(ScArena *arena, const ScExpr *expr)
{
    if (expr->kind == SC_EXPR_STRING)
        return sc_printf(arena, "expected a number or a field, not the text %s",
                         sc_text_quote(arena, expr->text));
    if (sc_rule_field_of(expr) <= SC_OF_USER)
        return sc_printf(arena, "%s is a name, so only == and != can compare it", expr->text);
    if (expr->kind == SC_EXPR_NAME || expr->kind == SC_EXPR_DEFINED)
        return check_field(arena, expr);
    const char *problem = expr->operand ? check_number(arena, expr->operand) : NULL;
    SC_EACH (const ScLink, link, expr->links)
        problem = problem ? problem : check_number(arena, link->operand);
    return problem;
}

typedef struct {
    gboolean has_unit, has_memory;
} Units;

static void find_units(const ScExpr *expr, void *data)
{
    Units *units = data;
    ScRuleField field = sc_rule_field_of(expr);
    units->has_unit |= expr->kind == SC_EXPR_NUMBER && expr->amount.unit != SC_BARE;
    units->has_memory |= field >= SC_OF_MEM && field <= SC_OF_MEM_LIMIT;
}

static const char *check_comparison(ScArena *arena, const ScExpr *expr)
{
    ScRuleField field = SC_RULE_FIELDS;
    const ScExpr *value = sc_compared_name(expr, &field);
    if (value && value->kind != SC_EXPR_NAME && value->kind != SC_EXPR_STRING)
        return sc_printf(arena, "write the name in quotes, as in %s == '%s'",
                         sc_rule_field_names[field], sc_location_text(arena, value->location));
    if (value && sc_rule_field_of(value) <= SC_OF_USER)
        return sc_printf(arena,
                         "two names cannot be compared; if %s is not the field, put it in quotes",
                         value->text);
    if (value)
        return NULL;
    if (expr->links.length > 2)
        return "a comparison has two sides; join several comparisons with &&";
    Units units = {0};
    sc_expr_walk(expr, find_units, &units);
    const char *problem = check_number(arena, expr);
    return !problem && units.has_unit && !units.has_memory
               ? "only memory has a unit; a run time is in minutes"
               : problem;
}

static const char *check_truth(ScArena *arena, const ScExpr *expr)
{
    const char *problem = NULL;
    if (expr->kind == SC_EXPR_NAME || expr->kind == SC_EXPR_DEFINED)
        return check_field(arena, expr);
    if (expr->kind == SC_EXPR_EQUALITY || expr->kind == SC_EXPR_RELATION)
        return check_comparison(arena, expr);
    if (expr->kind == SC_EXPR_SIGNED && !strchr(expr->text, '-'))
        return check_truth(arena, expr->operand);
    if (expr->kind != SC_EXPR_OR && expr->kind != SC_EXPR_AND)
        return sc_printf(arena, "%s is neither a field nor a comparison",
                         sc_text_quote(arena, sc_location_text(arena, expr->location)));
    SC_EACH (const ScLink, link, expr->links)
        problem = problem ? problem : check_truth(arena, link->operand);
    return problem;
}

const char *sc_read_rule_condition(ScArena *arena, ScRuleCondition *condition)
{
    if (strpbrk(condition->text, "[]"))
        return "write the expression without select[] or other brackets";
    /* select[] would read 12:00 as "12 && 0". */
    if (sc_text_has_unquoted(condition->text, ':') || sc_text_has_unquoted(condition->text, ','))
        return "write a time as minutes and a number without commas, and join conditions with &&";
    const ScSource *source =
        SC_MAKE(arena, ScSource, .text = sc_printf(arena, "select[%s]", condition->text));
    ScDiags diags = {.arena = arena};
    g_autoptr(GError) error = NULL;
    const ScResreq *resreq = sc_resreq_parse(source, &diags, &error);
    if (error)
        return "the expression is past slotcalc's limits on length, depth or numbers";
    SC_EACH (const ScDiag, diag, diags.list) {
        if (diag->severity == SC_ERROR)
            return sc_printf(arena, "cannot read %s: %s", sc_text_quote(arena, condition->text),
                             diag->message);
    }
    const ScSimple *simple = resreq ? sc_resreq_simple(resreq) : NULL;
    if (!simple || !simple->select)
        return "expected an expression";
    /* "require = 0" refuses each job that the rule applies to. */
    const char *problem =
        simple->select->kind == SC_EXPR_NUMBER ? NULL : check_truth(arena, simple->select);
    condition->expr = problem ? NULL : simple->select;
    return problem;
}
