#include "eval/choose_queue.h"

#include "base/text.h"
#include "eval/evaluate_queue.h"
#include "eval/policy/site_rules.h"

enum { MOST_QUEUES_TRIED = 64 };

typedef struct {
    const ScInput *input;
    ScArena *scratch; /* also owns the evaluations that are only looked at */
    int minute;
    ScList refusals; /* ScEvaluation: the queues that refused the job before one took it */
    ScRuleSet consulted, without_effect; /* in any of the evaluations */
} Choice;

static ScEvaluation *evaluate(Choice *choice, int minute, const char *queue)
{
    ScEvaluation *eval = sc_evaluation_new(choice->input, minute);
    sc_evaluate_queue(eval, queue);
    sc_rules_unite(&choice->consulted, eval->consulted);
    sc_rules_unite(&choice->without_effect, eval->without_effect);
    return eval;
}

static ScEvaluation *keep_for_now(Choice *choice, ScEvaluation *eval)
{
    return sc_arena_own(choice->scratch, eval, (GDestroyNotify)sc_evaluation_free);
}

static ScList queues_to_try(const Choice *choice)
{
    const ScClusterState *state = sc_input_state(choice->input, choice->minute);
    const char *defaults = sc_settings_value(&state->settings, "DEFAULT_QUEUE");
    ScList names = choice->input->request->queues;
    if (names.length)
        return names;
    if (defaults)
        return sc_text_split(choice->scratch, defaults, "\"" SC_BLANKS);
    SC_EACH (const ScQueueConfig, queue, state->queues) {
        if (queue->is_default ||
            (state->settings.seen[SC_LSB_PARAMS] && g_str_equal(queue->name, "default")))
            sc_list_add(choice->scratch, &names, queue->name);
    }
    return names;
}

/* It is not documented whether bsub looks at slot limits when it chooses among queues. */
static void try_later_queues(Choice *choice, ScEvaluation *eval, ScList queues, guint first)
{
    ScResult *result = eval->result;
    for (guint i = first; i < MIN(queues.length, MOST_QUEUES_TRIED); i++) {
        g_autoptr(ScEvaluation) later = evaluate(choice, choice->minute, queues.items[i]);
        if (sc_work_is_spent(eval->work)) {
            SC_EACH (ScReason, reason, result->reasons)
                sc_doubt(eval, reason, sc_say_doubt_too_many_cases);
            return;
        }
        if (sc_verdict_blocks(later->result->verdict))
            continue;
        SC_EACH (ScReason, reason, result->reasons)
            sc_reason_uses(reason, SC_RULE_QUEUE_CHOICE);
        sc_result_assume(result,
                         SC_SAY(eval->arena, sc_say_assume_first_queue, .queue = result->queue,
                                .other = sc_strdup(eval->arena, queues.items[i])));
        return;
    }
}

/* If a queue that seemed to refuse the job takes it after all, this result does not apply. */
static void note_refusal(ScEvaluation *eval, const ScResult *refusal)
{
    const ScReason *first = sc_list_first(refusal->reasons);
    if (refusal != eval->result)
        SC_DIAGNOSE(eval, SC_NOTE, SC_CODE_QUEUE_PASSED_OVER, SC_NOWHERE, sc_say_queue_passed_over,
                    .queue = refusal->queue, .part = first->statement);
    SC_EACH (ScReason, reason, eval->result->reasons)
        sc_grounds_unite(eval->arena, &reason->grounds, &first->grounds);
}

/* bsub takes the first queue that accepts the job, even one in which it will never start. */
static ScEvaluation *first_that_accepts(Choice *choice, ScList queues)
{
    if (queues.length < 2 || choice->input->request->diags.errors)
        return evaluate(choice, choice->minute, sc_list_first(queues));
    ScList refusals = {0};
    ScEvaluation *chosen = NULL;
    while (!chosen && refusals.length < MIN(queues.length, MOST_QUEUES_TRIED)) {
        ScEvaluation *eval = evaluate(choice, choice->minute, queues.items[refusals.length]);
        if (eval->result->verdict == SC_REJECTED && !sc_work_is_spent(eval->work))
            sc_list_add(choice->scratch, &refusals, eval);
        else
            chosen = eval;
    }
    choice->refusals = refusals;
    return chosen ? chosen : sc_list_first(refusals);
}

/* Records how the result depends on the queues before and after the chosen one. */
static void note_other_queues(Choice *choice, ScEvaluation *chosen, ScList queues)
{
    SC_EACH (ScEvaluation, refusal, choice->refusals) {
        note_refusal(chosen, refusal->result);
        if (refusal != chosen)
            sc_result_keep(chosen->result, refusal->result);
    }
    SC_EACH (ScReason, reason, chosen->result->reasons) {
        if (queues.length > MOST_QUEUES_TRIED)
            sc_doubt(chosen, reason, sc_say_doubt_too_many_cases);
    }
    if (chosen->result->verdict == SC_NEVER)
        try_later_queues(choice, chosen, queues, choice->refusals.length + 1);
}

/* The minutes until the configuration's #if time() blocks let the job start; -1 if they never do.
 */
static int wait_for_better_limits(Choice *choice, const char *queue)
{
    const ScCluster *cluster = choice->input->cluster;
    struct {
        gboolean is_tried, starts;
        const ScQueueConfig *queue;
    } *by_state = sc_arena_alloc(choice->scratch, cluster->states.length * sizeof *by_state);
    for (int wait = 1; wait < SC_WEEK_MINUTES && !sc_work_is_spent(choice->input->context->work);
         wait++) {
        int minute = (choice->minute + wait) % SC_WEEK_MINUTES;
        guint state = cluster->state_at[minute];
        if (!by_state[state].is_tried) {
            g_autoptr(ScEvaluation) then = evaluate(choice, minute, queue);
            by_state[state].is_tried = TRUE;
            by_state[state].starts = !sc_verdict_blocks(then->result->verdict);
            by_state[state].queue = then->queue;
        }
        if (by_state[state].starts && sc_queue_is_open(by_state[state].queue, minute))
            return wait;
    }
    return -1;
}

/* A job that is stopped now only waits, if the limits of a later time let it start. */
static void try_other_times(Choice *choice, ScEvaluation *eval)
{
    ScResult *result = eval->result;
    int wait = wait_for_better_limits(choice, result->queue);
    if (wait < 0)
        return;
    SC_EACH (ScReason, reason, result->reasons) {
        if (!sc_verdict_blocks(reason->effect))
            continue;
        reason->until = sc_week_time_text(eval->arena, eval->minute, wait);
        sc_reason_extend(reason, SC_SAY(eval->arena, sc_say_until, .text = reason->until));
        reason->effect = result->verdict == SC_NEVER ? SC_WAITS : reason->effect;
    }
    result->verdict = sc_reasons_verdict(result->reasons);
}

/* While the queue's windows are closed, the limits that matter are those in force when they open.
 */
static ScEvaluation *try_opening_time(Choice *choice, ScEvaluation *eval)
{
    int opens = 1;
    while (opens < SC_WEEK_MINUTES && !sc_queue_is_open(eval->queue, eval->minute + opens))
        opens++;
    int starts = wait_for_better_limits(choice, eval->result->queue);
    if (starts < 0) {
        ScEvaluation *then = evaluate(choice, (eval->minute + opens) % SC_WEEK_MINUTES,
                                      keep_for_now(choice, eval)->result->queue);
        /* bsub has accepted the job by then, so it can no longer refuse it. */
        SC_EACH (ScReason, reason, then->result->reasons)
            reason->effect = MIN(reason->effect, SC_NEVER);
        then->result->verdict = MIN(then->result->verdict, SC_NEVER);
        return then;
    }
    if (starts > opens) {
        const char *until = sc_week_time_text(eval->arena, eval->minute, starts);
        sc_add_reason(eval, &eval->result->reasons, SC_WAITS, SC_CODE_QUEUE_WINDOW,
                      SC_SAY(eval->arena, sc_say_limits_when_open, .text = until))
            ->until = until;
    }
    return eval;
}

static ScEvaluation *choose_queue(const ScInput *input)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    Choice choice = {input, scratch, .minute = sc_week_minute_of(input->context->time)};
    ScList queues = queues_to_try(&choice);
    ScEvaluation *eval = first_that_accepts(&choice, queues);
    if (input->cluster->states.length > 1 && !input->request->diags.errors) {
        if (sc_verdict_blocks(eval->result->verdict))
            try_other_times(&choice, eval);
        else if (!sc_queue_is_open(eval->queue, eval->minute))
            eval = try_opening_time(&choice, eval);
    }
    eval->unfinished = sc_work_is_spent(eval->work);
    note_other_queues(&choice, eval, queues);
    eval->consulted = choice.consulted;
    eval->without_effect = choice.without_effect;
    return eval;
}

ScEvaluation *sc_choose_queue(const ScInput *input)
{
    return input->cluster->site.rules.length ? sc_evaluate_with_site_rules(input, choose_queue)
                                             : choose_queue(input);
}
