#include "eval/certainty/certainty.h"

#include "eval/certainty/incomplete_data.h"
#include "eval/choose_queue.h"
#include "result/certain.h"

#include <string.h>

/* After this many evaluations, a reason is called uncertain rather than tested further. */
enum { MOST_EVALUATIONS = 200 };

typedef struct {
    ScEvaluation *first; /* the evaluation under the likeliest values */
    guint evaluations_left;
    guint decisive; /* a bit for each assumption under whose other value a reason fell */
} Search;

static gboolean same_answer(const ScResult *a, const ScResult *b)
{
    return a->verdict == b->verdict && a->reasons.length == b->reasons.length &&
           a->grant == b->grant && sc_range_equal(a->size.tasks, b->size.tasks) &&
           sc_range_equal(a->size.slots, b->size.slots) &&
           sc_range_equal(a->size.hosts, b->size.hosts) &&
           a->size.memory.min == b->size.memory.min && a->size.memory.max == b->size.memory.max &&
           a->memory.limit == b->memory.limit;
}

static gboolean changes_answer(const ScEvaluation *eval, ScAssumption assumption)
{
    ScInput input = eval->input;
    for (guint value = 1; value < sc_assumptions[assumption].values; value++) {
        input.assumed.value[assumption] = (guint8)value;
        g_autoptr(ScEvaluation) other = sc_choose_queue(&input);
        if (!same_answer(eval->result, other->result))
            return TRUE;
    }
    return FALSE;
}

static gboolean certainly_blocks(const ScReason *reason)
{
    return sc_reason_is_certain(reason) && sc_verdict_blocks(reason->effect);
}

static gboolean stands_in(const ScReason *reason, const ScResult *other)
{
    SC_EACH (const ScReason, same, other->reasons) {
        if (certainly_blocks(same) && same->alternative == reason->alternative &&
            same->code == reason->code && g_strcmp0(same->limit, reason->limit) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean has_reasons_to_test(const Search *search)
{
    SC_EACH (const ScReason, reason, search->first->result->reasons) {
        if (certainly_blocks(reason))
            return TRUE;
    }
    return FALSE;
}

/* A reason that `other` lacks depends on the assumptions that `other` has changed. */
static void compare_reasons(Search *search, const ScEvaluation *other)
{
    SC_EACH (ScReason, reason, search->first->result->reasons) {
        if (!certainly_blocks(reason) ||
            (search->evaluations_left > 0 && stands_in(reason, other->result)))
            continue;
        for (ScAssumption assumption = 0; assumption < SC_ASSUMPTIONS; assumption++) {
            if (!other->input.assumed.value[assumption])
                continue;
            sc_doubt(search->first, reason, sc_assumptions[assumption].sentence);
            search->decisive |= 1U << assumption;
        }
    }
}

/* Tries each combination of values once, for the assumptions that are really used. A reason may
 * fall only when two change together, and one changed value may bring further assumptions into use.
 * `fixed` has a bit for each assumption that the caller varies itself. */
static void try_combinations(Search *search, const ScEvaluation *eval, guint fixed)
{
    for (ScAssumption assumption = 0; assumption < SC_ASSUMPTIONS; assumption++) {
        if (!(eval->consulted & ~fixed & (1U << assumption)))
            continue;
        fixed |= 1U << assumption;
        ScInput input = eval->input;
        for (guint value = 1;
             value < sc_assumptions[assumption].values && has_reasons_to_test(search); value++) {
            input.assumed.value[assumption] = (guint8)value;
            g_autoptr(ScEvaluation) other = sc_choose_queue(&input);
            search->evaluations_left--;
            compare_reasons(search, other);
            try_combinations(search, other, fixed);
        }
    }
}

/* Cites the disagreements about the job's own queue, and the first that is not about a queue. */
static const ScStatement *with_disagreements(ScEvaluation *eval, const ScStatement *assumption)
{
    ScList cited = {0};
    const char *other = NULL;
    SC_EACH (const ScDisagreement, disagreement, eval->state->disagreements) {
        if (!disagreement->queue && !other)
            other = disagreement->text;
        else if (disagreement->queue && g_strcmp0(disagreement->queue, eval->result->queue) == 0)
            sc_list_add(eval->arena, &cited, disagreement->text);
    }
    if (other)
        sc_list_add(eval->arena, &cited, other);
    if (!cited.length)
        return assumption;
    return SC_SAY(eval->arena, sc_say_with_details, .part = assumption, .names = cited);
}

static void list_assumptions(ScEvaluation *eval)
{
    Search search = {eval, MOST_EVALUATIONS, 0};
    try_combinations(&search, eval, 0);
    for (ScAssumption assumption = 0; assumption < SC_ASSUMPTIONS; assumption++) {
        guint bit = 1U << assumption;
        if (!(search.decisive & bit) &&
            !((eval->consulted & bit) && changes_answer(eval, assumption)))
            continue;
        const ScStatement *statement = SC_SAY(eval->arena, sc_assumptions[assumption].sentence);
        sc_result_assume(eval->result, assumption == SC_ASSUME_SOURCES
                                           ? with_disagreements(eval, statement)
                                           : statement);
    }
}

/* Some text can be read in several ways, and its diagnostic says which was taken. Any reason may
 * depend on that. An error in the value of one option does so only if the words themselves might be
 * split differently. */
static void doubt_readings(ScEvaluation *eval)
{
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (!diag->reading)
            continue;
        const ScStatement *reading = SC_SAY(eval->arena, sc_say_text, .text = diag->reading);
        gboolean about_words = !diag->location.source || !diag->location.source->option;
        sc_result_assume(eval->result, reading);
        SC_EACH (ScReason, reason, eval->result->reasons) {
            gboolean in_one_option = reason->diag && !reason->diag->fix_option;
            if (sc_verdict_blocks(reason->effect) && (about_words || !in_one_option))
                sc_reason_doubt(eval->arena, reason, reading);
        }
    }
}

static void put_certain_reason_first(ScResult *result)
{
    for (guint i = 0; i < result->reasons.length; i++) {
        ScReason *reason = result->reasons.items[i];
        if (sc_reason_is_certain(reason) && reason->effect == result->verdict) {
            memmove(result->reasons.items + 1, result->reasons.items, i * sizeof(void *));
            result->reasons.items[0] = reason;
            return;
        }
    }
}

void sc_find_doubts(ScEvaluation *eval)
{
    list_assumptions(eval);
    doubt_readings(eval);
    sc_doubt_incomplete_data(eval);
    put_certain_reason_first(eval->result);
}
