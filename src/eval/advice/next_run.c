#include "eval/advice/next_run.h"

#include "base/error.h"
#include "eval/advice/families.h"

#include <math.h>

static const double factors[] = {2, 1.5, 1.25};

/* Makes the variants that have `factor` times as much as the run that was killed. */
typedef ScVariants Raiser(ScEvaluation *eval, const void *run, double factor);

static gboolean offer_here(const ScVariants *variants)
{
    return sc_variant_offer(variants, (ScList){0}, NULL) != NULL;
}

static gboolean offer_elsewhere(const ScVariants *variants)
{
    guint before = variants->eval->result->suggestions.length;
    sc_change_queue(variants);
    return variants->eval->result->suggestions.length > before;
}

/* Offers the most that the job's own queue can run, and another queue if that can run more. */
static void offer_most(ScEvaluation *eval, Raiser *raise, const void *run)
{
    gboolean moved = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(factors); i++) {
        ScVariants variants = raise(eval, run, factors[i]);
        if (offer_here(&variants))
            return;
        moved = moved || offer_elsewhere(&variants);
    }
}

static ScVariants with_minutes(ScEvaluation *eval, const void *minutes, double factor)
{
    ScArena *arena = eval->arena;
    double more = MIN(ceil((double)*(const gint64 *)minutes * factor), (double)SC_MAX_COUNT);
    return (ScVariants){.eval = eval,
                        .changes =
                            sc_one_change(arena, "-W", sc_minutes_argument(arena, (gint64)more)),
                        .steps = sc_list_of(arena, SC_SAY(arena, sc_say_fix_more_time,
                                                          .figures = {SC_MINUTES, .need = more}))};
}

void sc_offer_more_time(ScEvaluation *eval, gint64 minutes)
{
    offer_most(eval, with_minutes, &minutes);
    const ScQueueConfig *queue = eval->queue;
    if (queue && queue->run_location && queue->run_minutes > minutes &&
        queue->run_minutes / 2 < minutes) {
        ScVariants longest = with_minutes(eval, &queue->run_minutes, 1);
        offer_here(&longest);
    }
}

/* Rounds up to an amount that a person would write. */
static double rounded_mb(double mb)
{
    const double gb = 1024;
    const double step = 100;
    if (fmod(mb, gb) == 0 || (fmod(mb, step) == 0 && mb < 100 * gb))
        return mb;
    return mb >= 4 * gb ? ceil(mb / gb) * gb : ceil(mb / step) * step;
}

static ScUse *memory_use(ScArena *arena, gint64 mb)
{
    ScQuantity *quantity = SC_NEW(arena, ScQuantity);
    sc_amount_parse(sc_memory_argument(arena, (double)mb), &quantity->amount);
    return SC_MAKE(arena, ScUse, .name.text = "mem", .amounts = sc_list_of(arena, quantity));
}

static void add_use(ScArena *arena, ScSimple *simple, const ScUse *use)
{
    ScList old =
        simple->rusage.length ? simple->rusage : sc_list_of(arena, SC_NEW(arena, ScChoice));
    simple->rusage = (ScList){0};
    SC_EACH (const ScChoice, choice, old) {
        ScChoice *copy = SC_NEW(arena, ScChoice);
        sc_list_extend(arena, &copy->uses, choice->uses);
        if (!sc_choice_find(choice, "mem"))
            sc_list_add(arena, &copy->uses, use);
        sc_list_add(arena, &simple->rusage, copy);
    }
}

/* Some sites demand that select[mem>N] has the amount of rusage. */
static ScExpr *with_selected_memory(ScArena *arena, ScExpr *expr, ScAmount amount)
{
    ScComparison test;
    gboolean is_memory = sc_expr_comparison(expr, &test) && g_str_equal(test.name->text, "mem") &&
                         (test.op == SC_OP_GT || test.op == SC_OP_GE);
    if (!is_memory && expr->kind != SC_EXPR_AND)
        return expr;
    ScExpr *copy = SC_COPY(arena, ScExpr, expr);
    copy->links = (ScList){0};
    SC_EACH (const ScLink, link, expr->links) {
        ScLink *edited = SC_COPY(arena, ScLink, link);
        edited->operand = is_memory ? SC_COPY(arena, ScExpr, link->operand)
                                    : with_selected_memory(arena, link->operand, amount);
        if (is_memory && edited->operand->kind == SC_EXPR_NUMBER)
            edited->operand->amount = amount;
        sc_list_add(arena, &copy->links, edited);
    }
    return copy;
}

static void edit_reservation(ScArena *arena, ScSimple *simple, gint64 mb)
{
    const ScUse *use = memory_use(arena, mb);
    const ScQuantity *quantity = sc_list_first(use->amounts);
    sc_edit_memory(arena, simple, mb);
    add_use(arena, simple, use);
    if (simple->select)
        simple->select = with_selected_memory(arena, simple->select, quantity->amount);
}

static ScVariants with_memory(ScEvaluation *eval, const void *data, double factor)
{
    const double most_mb = 1e12;
    const ScMemoryOfRun *run = data;
    ScArena *arena = eval->arena;
    double had = MAX(run->limit, run->peak / run->limit_times);
    double covered = run->reserved * run->reserved_times / run->limit_times;
    double limit = rounded_mb(MIN(had * factor, most_mb));
    ScVariants variants = {.eval = eval};
    /* If the job reserved much more than it was allowed to use, only its limit was wrong. */
    if (run->reserved > run->limit && covered >= limit) {
        limit = MIN(covered, most_mb);
    } else {
        double mb = run->reserved == run->limit
                        ? limit
                        : rounded_mb(MIN(limit * run->limit_times / run->reserved_times, most_mb));
        mb = MIN(MAX(mb, run->reserved), most_mb);
        variants.changes = sc_edit_change(eval, arena, edit_reservation, (gint64)mb);
        sc_list_add(arena, &variants.steps, SC_SAY(arena, sc_say_fix_memory, .amount = mb));
    }
    const char *value = sc_printf(arena, "%s%s", sc_memory_argument(arena, limit),
                                  eval->request->hard_memory_limit ? "!" : "");
    variants.changes = sc_changes_with(arena, variants.changes, "-M", value);
    sc_list_add(arena, &variants.steps, SC_SAY(arena, sc_say_fix_more_memory, .amount = limit));
    return variants;
}

void sc_offer_more_memory(ScEvaluation *eval, const ScMemoryOfRun *run)
{
    offer_most(eval, with_memory, run);
}
