#include "resreq/check.h"

#include "base/text.h"

#include <string.h>

/* Warns that `name` has `problem`, unless `meant`, which is what to write instead, is NULL. */
static void offer_name(ScDiags *diags, const char *name, ScLocation location, const char *meant,
                       const char *problem)
{
    if (meant)
        sc_diag_offer(diags,
                      sc_diag(diags, SC_WARNING, SC_CODE_SUSPECT_NAME, location, "%s %s",
                              sc_text_quote(diags->arena, name), problem),
                      meant);
}

/* Warns if `name` looks like a mistyped name of a built-in resource. */
static void lint_name(const char *name, ScLocation location, ScDiags *diags)
{
    offer_name(diags, name, location, sc_builtin_meant(name),
               "is not one of LSF's own resources, so bsub refuses it unless "
               "your cluster defines it");
}

static ScLocation operator_location(const ScExpr *chain, guint index)
{
    return (ScLocation){chain->location.source, sc_expr_link(chain, index)->op_extent};
}

static gboolean is_text(const ScExpr *expr)
{
    return expr->kind == SC_EXPR_STRING || (expr->kind == SC_EXPR_NAME && expr->builtin &&
                                            expr->builtin->kind == SC_BUILTIN_STRING);
}

static void lint_lone_name(const ScExpr *expr, ScDiags *diags)
{
    const char *name = expr->text;
    gint64 amount = 0;
    if (g_strv_contains(sc_section_names, name))
        sc_diag(diags, SC_WARNING, SC_CODE_SUSPECT_NAME, expr->location,
                "\"%s\" without [...] is read as the name of a resource", name);
    /* Only multiples of 500 from 1000: clusters do have Boolean resources such as mem1024. */
    else if (g_str_has_prefix(name, "mem") && sc_count_parse(name + 3, &amount) && amount >= 1000 &&
             amount % 500 == 0)
        offer_name(diags, name, expr->location, sc_printf(diags->arena, "mem>%s", name + 3),
                   "is read as the name of a resource");
}

/* Checks an expression that is used as true or false, without being compared with anything. */
static void lint_condition(const ScExpr *expr, ScDiags *diags)
{
    if (expr->kind == SC_EXPR_NAME)
        lint_lone_name(expr, diags);
    else if (expr->kind == SC_EXPR_STRING ||
             (expr->kind == SC_EXPR_NUMBER && expr->amount.value != 0))
        sc_diag(diags, SC_WARNING, SC_CODE_CONSTANT_SELECT, expr->location,
                "this value is not compared with any resource, so it does not select hosts")
            ->hint = "compare it with a resource, as in hname=='node01'";
}

static void lint_misplaced_keyword(const ScExpr *expr, const char *name, ScDiags *diags)
{
    if (strcmp(name, "hosts") != 0 && strcmp(name, "ptile") != 0)
        return;
    ScDiag *diag =
        sc_diag(diags, SC_WARNING, SC_CODE_SUSPECT_NAME, expr->location,
                "\"%s\" belongs in span[...]; here it is read as the name of a resource", name);
    if (expr->location.extent.start == 0)
        sc_diag_replace(
            diags, diag,
            sc_printf(diags->arena, "span[%s]", sc_location_text(diags->arena, expr->location)));
}

static void lint_comparison(const ScExpr *expr, ScComparison test, ScDiags *diags)
{
    const ScBuiltin *builtin = test.name->builtin;
    if (test.value->kind != SC_EXPR_NUMBER)
        return;
    double value = test.value->amount.value;
    if (!builtin) {
        lint_misplaced_keyword(expr, test.name->text, diags);
    } else if (test.op == SC_OP_EQ && builtin->kind == SC_BUILTIN_LOAD &&
               builtin->measure != SC_MEASURE_PLAIN) {
        ScLocation op = operator_location(expr, 1);
        /* In the old syntax a single "=" means "at least". The rule strict-select covers that. */
        ScDiag *diag =
            sc_diag(diags, SC_WARNING, SC_CODE_EXACT_AMOUNT, op,
                    "%sthis selects only hosts with exactly that much %s free",
                    op.extent.end - op.extent.start == 1 ? "where LSF_STRICT_RESREQ=Y, " : "",
                    builtin->name);
        sc_diag_offer(diags, diag, test.name == sc_expr_link(expr, 0)->operand ? ">=" : "<=");
    } else if (strcmp(builtin->name, "ut") == 0 && value > 1) {
        ScDiag *diag = sc_diag(diags, SC_WARNING, SC_CODE_OUT_OF_RANGE, test.value->location,
                               "ut is a fraction from 0 to 1, not a percentage");
        if (value <= 100)
            sc_diag_replace(diags, diag, sc_number_text(diags->arena, value / 100));
    }
}

/* Warns about an expression that is valid, but probably not what its author meant. */
static void lint_chain(const ScExpr *expr, void *diags)
{
    gboolean logical = expr->kind == SC_EXPR_OR || expr->kind == SC_EXPR_AND;
    gboolean compares = expr->kind == SC_EXPR_EQUALITY || expr->kind == SC_EXPR_RELATION;
    ScComparison test = {0};
    gboolean simple_test = sc_expr_comparison(expr, &test);
    SC_EACH (const ScLink, link, expr->links) {
        const ScExpr *operand = link->operand;
        if (logical)
            lint_condition(operand, diags);
        else if (expr->kind != SC_EXPR_EQUALITY && is_text(operand))
            sc_diag(diags, SC_WARNING, SC_CODE_STRING_OPERATOR, operand->location,
                    "text can be compared only with == and !=");
        gboolean is_value = simple_test && expr->kind == SC_EXPR_EQUALITY && operand == test.value;
        if (operand->kind == SC_EXPR_NAME && !operand->builtin && !is_value)
            lint_name(operand->text, operand->location, diags);
    }
    if (compares && expr->links.length > 2)
        sc_diag(diags, SC_WARNING, SC_CODE_CHAINED_COMPARISON, operator_location(expr, 2),
                "comparisons cannot be chained: this one tests the result (0 or 1) of the one "
                "before it")
            ->hint = "write a < b && b < c";
    if (simple_test)
        lint_comparison(expr, test, diags);
}

static void check_cu(const ScSimple *simple, gboolean in_braces, ScDiags *diags)
{
    const ScCu *cu = simple->cu;
    ScLocation location = *simple->written[SC_CU];
    if (cu->balance && cu->usable_slots >= 0)
        sc_diag(diags, SC_ERROR, SC_CODE_BAD_CU, location,
                "balance and usablecuslots cannot be used together");
    if (cu->balance && g_strcmp0(cu->preference, "bestfit") == 0)
        sc_diag(diags, SC_ERROR, SC_CODE_BAD_CU, location,
                "balance and pref=bestfit cannot be used together");
    if (in_braces && (cu->balance || cu->exclusive))
        sc_diag(diags, SC_ERROR, SC_CODE_BAD_CU, location,
                "%s cannot be used in a term or an alternative", cu->balance ? "balance" : "excl");
}

static void check_rusage(const ScSimple *simple, gboolean in_braces, ScDiags *diags)
{
    static const char *const modifiers[] = {"duration", "threshold", NULL};
    ScLocation location = *simple->written[SC_RUSAGE];
    if (simple->rusage.length > 1 && in_braces)
        sc_diag(diags, SC_ERROR, SC_CODE_BAD_RUSAGE, location,
                "rusage cannot have \"||\" in a term or an alternative");
    else if (simple->rusage.length > 1 && sc_simple_has_phases(simple))
        sc_diag(diags, SC_WARNING, SC_CODE_BAD_PHASES, location,
                "bsub may refuse a rusage that has both phases and \"||\"");
    SC_EACH (const ScChoice, choice, simple->rusage) {
        SC_EACH (const ScUse, use, choice->uses) {
            const char *meant = sc_text_nearest(use->name.text, modifiers);
            offer_name(diags, use->name.text, use->name.location, meant,
                       "is read as the name of a resource of this cluster");
            lint_name(use->name.text, use->name.location, diags);
        }
    }
}

static void find_or(const ScExpr *expr, void *found)
{
    if (expr->kind == SC_EXPR_OR)
        *(const ScExpr **)found = expr;
}

static void check_term_select(const ScExpr *select, ScDiags *diags)
{
    const ScExpr *either = NULL;
    sc_expr_walk(select, find_or, &either);
    if (either)
        sc_diag(diags, SC_WARNING, SC_CODE_OR_IN_TERM, operator_location(either, 1),
                "IBM's manual does not allow \"||\" in a compound string, so bsub may refuse it");
}

void sc_resreq_check_string(const ScResreq *resreq, ScDiags *diags)
{
    SC_EACH (const ScBranch, branch, resreq->branches) {
        gboolean in_braces = branch->compound || resreq->branches.length > 1;
        SC_EACH (const ScTerm, term, branch->terms) {
            const ScSimple *simple = term->simple;
            if (simple->select) {
                lint_condition(simple->select, diags);
                sc_expr_walk(simple->select, lint_chain, diags);
            }
            if (simple->select && branch->compound)
                check_term_select(simple->select, diags);
            if (simple->rusage.length)
                check_rusage(simple, in_braces, diags);
            if (simple->span && sc_span_layouts(simple->span) > 1)
                sc_diag(diags, SC_WARNING, SC_CODE_TWO_LAYOUTS, simple->span->location,
                        "span takes only one of hosts, ptile, block and stripe, so bsub may refuse "
                        "this")
                    ->reading =
                    "both span keywords apply; if they conflict, LSF may use either one";
            if (simple->cu)
                check_cu(simple, in_braces, diags);
        }
    }
}

static void check_tile_list(const ScBranch *branch, const ScSimple *simple, ScDiags *diags)
{
    gboolean type = sc_names_have(branch->same, "type") || sc_names_have(simple->same, "type");
    gboolean model = sc_names_have(branch->same, "model") || sc_names_have(simple->same, "model");
    gboolean has_default = simple->span->ptile == SC_TILE_BY_HOST;
    const char *problem = NULL;
    if (!type && !model)
        problem = "a ptile list needs same[type] or same[model]";
    else if (type && model && has_default)
        problem = "a ptile list cannot have '!' together with same[type:model]";
    else if (!(type && model) && !has_default)
        problem = "a ptile list must start with '!'";
    /* A queue's own same section can change which of these applies. */
    if (problem)
        sc_diag(diags, SC_ERROR, SC_CODE_BAD_TILE_LIST, simple->span->location, "%s", problem)
            ->unsure = TRUE;
}

void sc_resreq_check_whole(const ScResreq *resreq, ScDiags *diags)
{
    SC_EACH (const ScBranch, branch, resreq->branches) {
        SC_EACH (const ScTerm, term, branch->terms) {
            if (term->simple->span && term->simple->span->tiles.length)
                check_tile_list(branch, term->simple, diags);
        }
    }
}
