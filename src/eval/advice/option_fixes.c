/* Fixes that set an option to what the queue or a site rule allows, or leave an option out. */
#include "eval/advice/families.h"

#include "eval/policy/job_fields.h"

#include <math.h>
#include <string.h>

void sc_leave_out_options(const ScVariants *variants)
{
    static const char *const options[] = {"-x", "-m"};
    ScEvaluation *eval = variants->eval;
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        if (sc_request_find(eval->request, options[i]))
            sc_offer(variants, sc_one_change(eval->arena, options[i], NULL),
                     SC_SAY(eval->arena, sc_say_fix_leave_out, .name = options[i]));
    }
}

static void lower_run_limit(ScVariants *variants, const ScReason *reason)
{
    ScArena *arena = variants->eval->arena;
    const char *host = strchr(sc_request_value(variants->eval->request, "-W"), '/');
    const char *value = sc_printf(
        arena, "%s%s", sc_minutes_argument(arena, (gint64)reason->figures.have), host ? host : "");
    sc_variants_after(variants, sc_one_change(arena, "-W", value),
                      SC_SAY(arena, sc_say_fix_lower, .name = "-W", .text = value), variants);
}

/* Reasons that have only one cure within the queue: lower an option to what is allowed, or, where
 * there is no function for that, leave it out. */
static const struct {
    ScCode code;
    const char *option;
    void (*lower)(ScVariants *variants, const ScReason *reason);
} only_cures[] = {
    {SC_CODE_RUN_LIMIT, "-W", lower_run_limit},
    {SC_CODE_MEMORY_LIMIT, "-M", sc_lower_memory_limit},
    {SC_CODE_QUEUE_EXCLUSIVE, "-x", NULL},
    {SC_CODE_QUEUE_HOSTS, "-m", NULL},
};

/* If both the queue and the application refuse an option, the lower maximum decides. */
static const ScReason *strictest(const ScResult *result, ScCode code)
{
    const ScReason *found = NULL;
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->code == code && (!found || reason->figures.have < found->figures.have))
            found = reason;
    }
    return found;
}

ScVariants sc_with_only_cures(ScVariants variants)
{
    for (gsize i = 0; i < G_N_ELEMENTS(only_cures); i++) {
        ScArena *arena = variants.eval->arena;
        const char *option = only_cures[i].option;
        const ScReason *reason = strictest(variants.eval->result, only_cures[i].code);
        if (!reason || !sc_request_find(variants.eval->request, option))
            continue;
        if (only_cures[i].lower)
            only_cures[i].lower(&variants, reason);
        else
            sc_variants_after(&variants, sc_one_change(arena, option, NULL),
                              SC_SAY(arena, sc_say_fix_leave_out, .name = option), &variants);
    }
    return variants;
}

/* The whole number nearest to the bound of `test` that meets it; 0 if there is none. */
static gint64 nearest_value(const ScComparison *test)
{
    double bound = MIN(sc_amount_mb(test->value->amount, SC_MB), G_MAXINT32);
    switch (test->op) {
    case SC_OP_LT:
        return (gint64)ceil(bound) - 1;
    case SC_OP_GT:
        return (gint64)floor(bound) + 1;
    case SC_OP_GE:
        return (gint64)ceil(bound);
    default:
        return test->op == SC_OP_NE ? 0 : (gint64)floor(bound);
    }
}

static void meet_bound(const ScVariants *variants, const ScSiteRule *rule, const ScComparison *test)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    ScRuleField field = sc_rule_field_of(test->name);
    gint64 value = nearest_value(test);
    if (value < 1)
        return;
    if (field == SC_OF_TASKS || field == SC_OF_SLOTS) {
        sc_offer(variants, sc_with_tasks(eval, arena, value),
                 SC_SAY(arena, sc_say_fix_tasks, .count = value));
        return;
    }
    ScStatement *step = SC_SAY(arena, sc_say_fix_site_rule, .other = rule->name);
    ScList changes = {0};
    if (field == SC_OF_RUNTIME) {
        step->name = "-W";
        step->text = sc_minutes_argument(arena, value);
        changes = sc_one_change(arena, step->name, step->text);
    } else if (field == SC_OF_MEM_LIMIT) {
        step->name = "-M";
        step->text = sc_memory_argument(arena, (double)value);
        if ((double)value < sc_memory_asked(eval))
            changes = sc_reservation_change(eval, arena, (double)value);
        changes = sc_with_memory_limit(eval, arena, changes, (double)value);
    } else if (field == SC_OF_PTILE) {
        step->name = "ptile";
        step->text = sc_printf(arena, SC_COUNT, value);
        changes = sc_edit_change(eval, arena, sc_edit_tile, value);
    }
    sc_offer(variants, changes, step);
}

static gboolean is_broken(const ScResult *result, const ScSiteRule *rule)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->code == SC_CODE_SITE_RULE && g_str_equal(reason->limit, rule->name))
            return TRUE;
    }
    return FALSE;
}

void sc_meet_site_bounds(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScInput filled = eval->input;
    filled.request = eval->request;
    ScRuledJob job = {.input = &filled, .eval = eval};
    SC_EACH (const ScSiteRule, rule, filled.cluster->site.rules) {
        ScList clauses = {0};
        if (rule->require.expr && is_broken(eval->result, rule))
            sc_expr_clauses(eval->arena, rule->require.expr, &clauses);
        SC_EACH (const ScExpr, clause, clauses) {
            ScComparison test;
            if (sc_expr_comparison(clause, &test) && test.value->kind == SC_EXPR_NUMBER &&
                sc_condition_holds(&job, clause) != SC_YES)
                meet_bound(variants, rule, &test);
        }
    }
}
