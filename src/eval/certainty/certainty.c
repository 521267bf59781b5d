#include "eval/certainty/certainty.h"

#include "eval/certainty/incomplete_data.h"
#include "eval/settings.h"

#include <string.h>

/* Past this many passes a reason is not called certain, rather than tried further. */
enum { MOST_PASSES = 200 };

static gboolean same_interval(ScInterval a, ScInterval b)
{
    return a.min == b.min && a.max == b.max;
}

static gboolean same_answer(const ScResult *a, const ScResult *b)
{
    return a->verdict == b->verdict && a->reasons.length == b->reasons.length &&
           a->grant == b->grant && sc_range_equal(a->size.tasks, b->size.tasks) &&
           sc_range_equal(a->size.slots, b->size.slots) &&
           sc_range_equal(a->size.hosts, b->size.hosts) &&
           same_interval(a->size.memory, b->size.memory) && a->memory.limit == b->memory.limit;
}

static gboolean guess_matters(const ScEvaluation *eval, ScAssumption guess)
{
    ScAssumed guesses = eval->guesses;
    for (guint value = 1; value < sc_guess_values(guess); value++) {
        guesses.value[guess] = (guint8)value;
        g_autoptr(ScResult) other = sc_pass_again(eval, eval->request, guesses).result;
        if (!same_answer(eval->result, other))
            return TRUE;
    }
    return FALSE;
}

static gboolean stands_in(const ScReason *reason, const ScResult *other)
{
    SC_EACH (const ScReason, twin, other->reasons) {
        if (twin->certain && sc_verdict_blocks(twin->effect) &&
            twin->alternative == reason->alternative && twin->code == reason->code &&
            g_strcmp0(twin->limit, reason->limit) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_on_trial(const ScReason *reason)
{
    return reason->certain && sc_verdict_blocks(reason->effect);
}

typedef struct {
    ScEvaluation *first;
    guint passes_left;
    guint blamed; /* the guesses under which a reason fell */
} Trial;

static gboolean any_on_trial(const Trial *trial)
{
    SC_EACH (const ScReason, reason, trial->first->result->reasons) {
        if (is_on_trial(reason))
            return TRUE;
    }
    return FALSE;
}

static void hold_against(Trial *trial, const ScEvaluation *other)
{
    SC_EACH (ScReason, reason, trial->first->result->reasons) {
        if (!is_on_trial(reason) || (trial->passes_left > 0 && stands_in(reason, other->result)))
            continue;
        reason->certain = FALSE;
        for (ScAssumption guess = 0; guess < SC_GUESSES; guess++)
            trial->blamed |= other->guesses.value[guess] ? 1U << guess : 0;
    }
}

/* Tries each combination of the guesses that are really consulted once: two may be needed together
 * to bring a reason down, and one value may bring further guesses into play. */
static void try_combinations(Trial *trial, const ScEvaluation *eval, guint settled)
{
    for (ScAssumption guess = 0; guess < SC_GUESSES; guess++) {
        if (!(eval->consulted & ~settled & (1U << guess)))
            continue;
        settled |= 1U << guess;
        ScAssumed guesses = eval->guesses;
        for (guint value = 1; value < sc_guess_values(guess) && any_on_trial(trial); value++) {
            guesses.value[guess] = (guint8)value;
            ScEvaluation other = sc_pass_again(eval, eval->request, guesses);
            trial->passes_left--;
            hold_against(trial, &other);
            try_combinations(trial, &other, settled);
            sc_result_free(other.result);
        }
    }
}

/* Text that was read in one of several possible ways casts doubt on all but the plainest faults. */
static void weigh_readings(ScEvaluation *eval)
{
    gboolean doubtful = FALSE;
    gboolean words_in_doubt = FALSE;
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (!diag->reading)
            continue;
        sc_pass_assume(eval, diag->reading);
        doubtful = TRUE;
        words_in_doubt |= !diag->location.source || !diag->location.source->option;
    }
    SC_EACH (ScReason, reason, eval->result->reasons) {
        gboolean is_plain_fault = reason->diag && !reason->diag->fix_option;
        if (sc_verdict_blocks(reason->effect) && (is_plain_fault ? words_in_doubt : doubtful))
            reason->certain = FALSE;
    }
}

static gboolean has_certain_reason(const ScResult *result, guint alternative)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->certain && reason->effect == result->verdict &&
            reason->alternative == alternative)
            return TRUE;
    }
    return FALSE;
}

static gboolean verdict_is_certain(const ScResult *result)
{
    if (!result->reasons.length || result->verdict == SC_UNCHECKED)
        return result->verdict == SC_FITS && !result->assumptions.length;
    if (has_certain_reason(result, 0))
        return TRUE;
    SC_EACH (const ScPlan, plan, result->plans) {
        if (has_certain_reason(result, plan->number) != sc_verdict_blocks(result->verdict))
            return !sc_verdict_blocks(result->verdict);
    }
    return sc_verdict_blocks(result->verdict) && result->plans.length > 0;
}

static void put_certain_first(ScResult *result)
{
    for (guint i = 0; i < result->reasons.length; i++) {
        ScReason *reason = result->reasons.items[i];
        if (reason->certain && reason->effect == result->verdict) {
            memmove(result->reasons.items + 1, result->reasons.items, i * sizeof(void *));
            result->reasons.items[0] = reason;
            return;
        }
    }
}

/* Cites the disagreements on the job's own queue, and the first on something other than a queue. */
static const char *sources_text(ScEvaluation *eval)
{
    ScList cited = {0};
    const char *other = NULL;
    SC_EACH (const ScDisagreement, disagreement, eval->state->disagreements) {
        if (disagreement->queue && g_strcmp0(disagreement->queue, eval->result->queue) == 0)
            sc_list_add(eval->arena, &cited, disagreement->text);
        else if (!other && !disagreement->queue)
            other = disagreement->text;
    }
    if (other)
        sc_list_add(eval->arena, &cited, other);
    return sc_printf(eval->arena, "%s%s%s", sc_guess_text(SC_GUESS_SOURCES),
                     cited.length ? ": " : "", sc_list_join(eval->arena, cited, "; "));
}

void sc_weigh_certainty(ScEvaluation *eval)
{
    Trial trial = {eval, MOST_PASSES, 0};
    try_combinations(&trial, eval, 0);
    for (ScAssumption guess = 0; guess < SC_GUESSES; guess++) {
        guint bit = 1U << guess;
        if ((trial.blamed & bit) || ((eval->consulted & bit) && guess_matters(eval, guess)))
            sc_pass_assume(eval,
                           guess == SC_GUESS_SOURCES ? sources_text(eval) : sc_guess_text(guess));
    }
    weigh_readings(eval);
    sc_weigh_doubts(eval);
    eval->result->certain = verdict_is_certain(eval->result);
    put_certain_first(eval->result);
}
