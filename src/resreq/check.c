#include "resreq/check.h"

#include "base/text.h"
#include "resreq/select_warnings.h"

#include <string.h>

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
            if (meant)
                sc_diag_offer(diags,
                              sc_diag(diags, SC_WARNING, SC_CODE_SUSPECT_NAME, use->name.location,
                                      "%s is read as the name of a resource of this cluster",
                                      sc_text_quote(diags->arena, use->name.text)),
                              meant);
            sc_lint_name(use->name.text, use->name.location, diags);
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
        sc_diag(diags, SC_WARNING, SC_CODE_OR_IN_TERM,
                (ScLocation){either->location.source, sc_expr_link(either, 1)->op_extent},
                "IBM's manual does not allow \"||\" in a compound string, so bsub may refuse it");
}

static void check_span(const ScSpan *span, ScDiags *diags)
{
    if (sc_span_layouts(span) > 1)
        sc_diag(diags, SC_WARNING, SC_CODE_TWO_LAYOUTS, span->location,
                "span takes only one of hosts, ptile, block and stripe, so bsub may refuse this")
            ->reading = "both span keywords apply; if they conflict, LSF may use either one";
}

void sc_resreq_check_string(const ScResreq *resreq, ScDiags *diags)
{
    SC_EACH (const ScBranch, branch, resreq->branches) {
        gboolean in_braces = branch->compound || resreq->branches.length > 1;
        SC_EACH (const ScTerm, term, branch->terms) {
            const ScSimple *simple = term->simple;
            if (simple->select)
                sc_lint_select(simple->select, diags);
            if (simple->select && branch->compound)
                check_term_select(simple->select, diags);
            if (simple->rusage.length)
                check_rusage(simple, in_braces, diags);
            if (simple->span)
                check_span(simple->span, diags);
            if (simple->cu)
                check_cu(simple, in_braces, diags);
        }
    }
}

static gboolean binds(const ScBranch *branch, const ScSimple *simple, const char *resource)
{
    const ScList lists[] = {branch->same, simple->same};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        SC_EACH (const ScName, name, lists[i]) {
            if (strcmp(name->text, resource) == 0)
                return TRUE;
        }
    }
    return FALSE;
}

static void check_tile_list(const ScBranch *branch, const ScSimple *simple, ScDiags *diags)
{
    gboolean type = binds(branch, simple, "type");
    gboolean model = binds(branch, simple, "model");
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
