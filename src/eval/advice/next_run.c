#include "eval/advice/next_run.h"

#include "base/error.h"
#include "eval/advice/advice.h"
#include "eval/advice/variant.h"

#include <math.h>

static const double factors[] = {2, 1.5, 1.25};

/* Makes the wish for `factor` times as much as the run that was killed. */
typedef ScWish Raiser(ScEvaluation *eval, const void *run, double factor);

/* Offers the most that the job's own queue can run, and another queue if that can run more. */
static void offer_most(ScEvaluation *eval, Raiser *raise, const void *run)
{
    gboolean moved = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(factors); i++) {
        ScWish wish = raise(eval, run, factors[i]);
        if (sc_find_fixes_with(eval, wish, SC_IN_ITS_QUEUE))
            return;
        moved = moved || sc_find_fixes_with(eval, wish, SC_IN_ANOTHER_QUEUE);
    }
    if (!moved)
        sc_find_fixes_with(eval, raise(eval, run, factors[0]), SC_IN_ANY_WAY);
}

static ScWish with_minutes(ScEvaluation *eval, const void *minutes, double factor)
{
    ScArena *arena = eval->arena;
    double more = MIN(ceil((double)*(const gint64 *)minutes * factor), (double)SC_MAX_COUNT);
    return (ScWish){.changes = sc_one_change(arena, "-W", sc_minutes_argument(arena, (gint64)more)),
                    .steps = sc_list_of(arena, SC_SAY(arena, sc_say_fix_more_time,
                                                      .figures = {SC_MINUTES, .need = more}))};
}

void sc_offer_more_time(ScEvaluation *eval, gint64 minutes)
{
    offer_most(eval, with_minutes, &minutes);
    const ScQueueConfig *queue = eval->queue;
    if (queue && queue->run_location && queue->run_minutes > minutes &&
        queue->run_minutes / 2 < minutes) {
        ScWish longest = with_minutes(eval, &queue->run_minutes, 1);
        sc_find_fixes_with(eval, longest, SC_IN_ITS_QUEUE);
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
static ScAmount raised(ScAmount amount, const char *at_least, const void *new_amount)
{
    return g_strcmp0(at_least, "mem") == 0 ? *(const ScAmount *)new_amount : amount;
}

static void edit_reservation(ScArena *arena, ScSimple *simple, gint64 mb)
{
    const ScUse *use = memory_use(arena, mb);
    const ScQuantity *quantity = sc_list_first(use->amounts);
    sc_edit_memory(arena, simple, raised, &quantity->amount);
    add_use(arena, simple, use);
}

static ScWish with_memory(ScEvaluation *eval, const void *data, double factor)
{
    const double most_mb = 1e12;
    const ScMemoryOfRun *run = data;
    ScArena *arena = eval->arena;
    double had = MAX(run->limit, run->peak / run->limit_times);
    double covered = run->reserved * run->reserved_times / run->limit_times;
    double limit = rounded_mb(MIN(had * factor, most_mb));
    ScWish wish = {0};
    /* If the job reserved much more than it was allowed to use, only its limit was wrong. */
    if (run->reserved > run->limit && covered >= limit) {
        limit = MIN(covered, most_mb);
    } else {
        double mb = run->reserved == run->limit
                        ? limit
                        : rounded_mb(MIN(limit * run->limit_times / run->reserved_times, most_mb));
        mb = MIN(MAX(mb, run->reserved), most_mb);
        wish.changes = sc_edit_change(eval, arena, edit_reservation, (gint64)mb);
        sc_list_add(arena, &wish.steps, SC_SAY(arena, sc_say_fix_memory, .amount = mb));
    }
    const char *value = sc_printf(arena, "%s%s", sc_memory_argument(arena, limit),
                                  eval->request->hard_memory_limit ? "!" : "");
    wish.changes = sc_changes_with(arena, wish.changes, "-M", value);
    sc_list_add(arena, &wish.steps, SC_SAY(arena, sc_say_fix_more_memory, .amount = limit));
    return wish;
}

void sc_offer_more_memory(ScEvaluation *eval, const ScMemoryOfRun *run)
{
    offer_most(eval, with_memory, run);
}
