/* Which queue takes the job, and whether another time of the week would treat it better. */
#include "eval/evaluation.h"

#include "base/text.h"
#include "eval/settings.h"

void sc_pass_assume(ScEvaluation *eval, const char *assumption)
{
    sc_list_add_once(eval->arena, &eval->result->assumptions, assumption);
}

void sc_pass_skip(ScEvaluation *eval, const char *not_checked)
{
    sc_list_add_once(eval->arena, &eval->result->not_checked, not_checked);
}

static const ScClusterState *state_at(ScEvaluation *eval, int minute)
{
    const ScClusterState *state = sc_cluster_state_at(eval->cluster, minute);
    return state->rival && sc_guess(eval, SC_GUESS_SOURCES) ? state->rival : state;
}

static ScList queues_to_try(const ScEvaluation *eval, ScArena *arena)
{
    const char *defaults = sc_settings_value(&eval->state->settings, "DEFAULT_QUEUE");
    if (eval->request->queues.length || defaults)
        return eval->request->queues.length ? eval->request->queues
                                            : sc_text_split(arena, defaults, "\"" SC_BLANKS);
    ScList names = {0};
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        if (queue->is_default ||
            (eval->state->settings.seen[SC_LSB_PARAMS] && g_str_equal(queue->name, "default")))
            sc_list_add(arena, &names, queue->name);
    }
    return names;
}

/* Whether bsub looks at slot limits when it chooses among queues is not documented. */
static void doubt_choice(ScEvaluation *eval, ScList queues, guint first_untried, guint end)
{
    for (guint i = first_untried; i < end && eval->result->verdict == SC_NEVER; i++) {
        ScEvaluation other = *eval;
        sc_pass_judge(&other, queues.items[i]);
        g_autoptr(ScResult) result = other.result;
        eval->consulted |= other.consulted;
        if (sc_verdict_blocks(result->verdict))
            continue;
        SC_EACH (ScReason, reason, eval->result->reasons)
            reason->certain = FALSE;
        sc_pass_assume(eval, sc_printf(eval->arena, "bsub takes queue %s and does not go on to %s",
                                       eval->result->queue, result->queue));
        return;
    }
}

/* bsub takes the first queue that accepts the job, even one in which it will never start. */
static void choose_queue(ScEvaluation *eval)
{
    const guint most_tried = 64;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList queues = queues_to_try(eval, scratch);
    ScList refusals = {0};
    gboolean all_certain = queues.length <= most_tried;
    for (guint i = 0;
         i < MIN(queues.length, most_tried) && queues.length > 1 && !eval->request->diags.errors;
         i++) {
        sc_pass_judge(eval, queues.items[i]);
        if (eval->result->verdict != SC_REJECTED) {
            SC_EACH (const char, refusal, refusals)
                sc_diag(&eval->result->diags, SC_NOTE, SC_CODE_QUEUE_PASSED_OVER, SC_NOWHERE, "%s",
                        refusal);
            SC_EACH (ScReason, reason, eval->result->reasons)
                reason->certain &= all_certain;
            doubt_choice(eval, queues, i + 1, MIN(queues.length, most_tried));
            return;
        }
        const ScReason *first = sc_list_first(eval->result->reasons);
        all_certain &= first->certain;
        sc_list_add(scratch, &refusals,
                    sc_printf(scratch, "queue %s does not take the job: %s", eval->result->queue,
                              first->message));
        sc_result_free(eval->result);
    }
    sc_pass_judge(eval, sc_list_first(queues));
    for (guint i = 1; i < refusals.length; i++)
        sc_diag(&eval->result->diags, SC_NOTE, SC_CODE_QUEUE_PASSED_OVER, SC_NOWHERE, "%s",
                (const char *)refusals.items[i]);
    SC_EACH (ScReason, reason, eval->result->reasons)
        reason->certain &= all_certain;
}

/* The wait until the #if time() blocks let the job start; -1 if they never do. */
static int wait_for_better_times(ScEvaluation *eval)
{
    const ScCluster *cluster = eval->cluster;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScEvaluation *others = SC_NEW_ARRAY(scratch, ScEvaluation, cluster->states.length);
    for (int wait = 1; wait < SC_WEEK_MINUTES; wait++) {
        int minute = (eval->minute + wait) % SC_WEEK_MINUTES;
        ScEvaluation *other = &others[cluster->state_at[minute]];
        if (!other->result) {
            *other = *eval;
            other->minute = minute;
            other->state = state_at(other, minute);
            sc_pass_judge(other, eval->result->queue);
            sc_arena_own(scratch, other->result, (GDestroyNotify)sc_result_free);
            eval->consulted |= other->consulted;
        }
        if (!sc_verdict_blocks(other->result->verdict) && sc_queue_is_open(other->queue, minute))
            return wait;
    }
    return -1;
}

static void consider_other_times(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    int wait = wait_for_better_times(eval);
    if (wait < 0)
        return;
    const char *until = sc_week_time_text(eval->arena, eval->minute, wait);
    SC_EACH (ScReason, reason, result->reasons) {
        if (!sc_verdict_blocks(reason->effect))
            continue;
        reason->until = until;
        reason->message = sc_printf(eval->arena, "%s until %s", reason->message, until);
        reason->effect = result->verdict == SC_NEVER ? SC_WAITS : reason->effect;
    }
    result->verdict = sc_reasons_verdict(result->reasons);
}

/* What the limits allow while the queue is shut is of no use, so the job is judged when it opens.
 */
static void consider_opening_time(ScEvaluation *eval)
{
    int wait = 1;
    while (wait < SC_WEEK_MINUTES && !sc_queue_is_open(eval->queue, eval->minute + wait))
        wait++;
    int start = wait_for_better_times(eval);
    if (start < 0) {
        g_autoptr(ScResult) earlier = eval->result;
        eval->minute = (eval->minute + wait) % SC_WEEK_MINUTES;
        eval->state = state_at(eval, eval->minute);
        sc_pass_judge(eval, earlier->queue);
        /* bsub has taken the job by then. */
        SC_EACH (ScReason, reason, eval->result->reasons)
            reason->effect = MIN(reason->effect, SC_NEVER);
        eval->result->verdict = MIN(eval->result->verdict, SC_NEVER);
    } else if (start > wait) {
        ScReason *reason = sc_reason_new(eval->arena, SC_WAITS, SC_CODE_QUEUE_WINDOW,
                                         "the limits in force then keep this job waiting until %s",
                                         sc_week_time_text(eval->arena, eval->minute, start));
        reason->until = sc_week_time_text(eval->arena, eval->minute, start);
        sc_list_add(eval->arena, &eval->result->reasons, reason);
    }
}

void sc_pass_run(ScEvaluation *eval)
{
    eval->minute = sc_week_minute_of(eval->context->time);
    eval->state = state_at(eval, eval->minute);
    choose_queue(eval);
    if (eval->cluster->states.length == 1 || eval->request->diags.errors)
        return;
    if (sc_verdict_blocks(eval->result->verdict))
        consider_other_times(eval);
    else if (!sc_queue_is_open(eval->queue, eval->minute))
        consider_opening_time(eval);
}

ScEvaluation sc_pass_again(const ScEvaluation *model, const ScRequest *request, ScAssumed guesses)
{
    ScEvaluation eval = {.request = request,
                         .cluster = model->cluster,
                         .context = model->context,

                         .guesses = guesses};
    sc_pass_run(&eval);
    return eval;
}
