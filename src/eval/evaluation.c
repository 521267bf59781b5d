/* Which queue takes the job, and whether another time of the week would treat it better. */
#include "eval/evaluation.h"

#include "base/text.h"
#include "eval/settings.h"

void sc_pass_assume(ScPass *pass, const char *assumption)
{
    sc_list_add_once(pass->arena, &pass->result->assumptions, assumption);
}

void sc_pass_skip(ScPass *pass, const char *not_checked)
{
    sc_list_add_once(pass->arena, &pass->result->not_checked, not_checked);
}

static const ScSite *site_at(ScPass *pass, int minute)
{
    const ScSite *site = sc_cluster_site(pass->cluster, minute);
    return site->rival && sc_guess(pass, SC_GUESS_SOURCES) ? site->rival : site;
}

static ScList queues_to_try(const ScPass *pass, ScArena *arena)
{
    const char *defaults = sc_settings_value(&pass->site->settings, "DEFAULT_QUEUE");
    if (pass->request->queues.length || defaults)
        return pass->request->queues.length ? pass->request->queues
                                            : sc_text_split(arena, defaults, "\"" SC_BLANKS);
    ScList names = {0};
    SC_EACH (const ScProfile, queue, pass->site->queues) {
        if (queue->is_default ||
            (pass->site->settings.seen[SC_LSB_PARAMS] && g_str_equal(queue->name, "default")))
            sc_list_add(arena, &names, queue->name);
    }
    return names;
}

/* Whether bsub looks at slot limits when it chooses among queues is not documented. */
static void doubt_choice(ScPass *pass, ScList queues, guint first_untried, guint end)
{
    for (guint i = first_untried; i < end && pass->result->verdict == SC_NEVER; i++) {
        ScPass other = *pass;
        sc_pass_judge(&other, queues.items[i]);
        g_autoptr(ScResult) result = other.result;
        pass->consulted |= other.consulted;
        if (sc_verdict_blocks(result->verdict))
            continue;
        SC_EACH (ScReason, reason, pass->result->reasons)
            reason->certain = FALSE;
        sc_pass_assume(pass, sc_printf(pass->arena, "bsub takes queue %s and does not go on to %s",
                                       pass->result->queue, result->queue));
        return;
    }
}

/* bsub takes the first queue that accepts the job, even one in which it will never start. */
static void choose_queue(ScPass *pass)
{
    const guint most_tried = 64;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList queues = queues_to_try(pass, scratch);
    ScList refusals = {0};
    gboolean all_certain = queues.length <= most_tried;
    for (guint i = 0;
         i < MIN(queues.length, most_tried) && queues.length > 1 && !pass->request->diags.faults;
         i++) {
        sc_pass_judge(pass, queues.items[i]);
        if (pass->result->verdict != SC_REJECTED) {
            SC_EACH (const char, refusal, refusals)
                sc_diag(&pass->result->diags, SC_NOTE, "queue-passed-over", SC_NOWHERE, "%s",
                        refusal);
            SC_EACH (ScReason, reason, pass->result->reasons)
                reason->certain &= all_certain;
            doubt_choice(pass, queues, i + 1, MIN(queues.length, most_tried));
            return;
        }
        const ScReason *first = sc_list_first(pass->result->reasons);
        all_certain &= first->certain;
        sc_list_add(scratch, &refusals,
                    sc_printf(scratch, "queue %s does not take the job: %s", pass->result->queue,
                              first->message));
        sc_result_free(pass->result);
    }
    sc_pass_judge(pass, sc_list_first(queues));
    for (guint i = 1; i < refusals.length; i++)
        sc_diag(&pass->result->diags, SC_NOTE, "queue-passed-over", SC_NOWHERE, "%s",
                (const char *)refusals.items[i]);
    SC_EACH (ScReason, reason, pass->result->reasons)
        reason->certain &= all_certain;
}

/* The wait until the #if time() blocks let the job start; -1 if they never do. */
static int wait_for_better_times(ScPass *pass)
{
    const ScCluster *cluster = pass->cluster;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScPass *others = SC_NEW_ARRAY(scratch, ScPass, cluster->sites.length);
    for (int wait = 1; wait < SC_WEEK_MINUTES; wait++) {
        int minute = (pass->minute + wait) % SC_WEEK_MINUTES;
        ScPass *other = &others[cluster->site_at[minute]];
        if (!other->result) {
            *other = *pass;
            other->minute = minute;
            other->site = site_at(other, minute);
            sc_pass_judge(other, pass->result->queue);
            sc_arena_own(scratch, other->result, (GDestroyNotify)sc_result_free);
            pass->consulted |= other->consulted;
        }
        if (!sc_verdict_blocks(other->result->verdict) && sc_queue_is_open(other->queue, minute))
            return wait;
    }
    return -1;
}

static void consider_other_times(ScPass *pass)
{
    ScResult *result = pass->result;
    int wait = wait_for_better_times(pass);
    if (wait < 0)
        return;
    const char *until = sc_week_time_text(pass->arena, pass->minute, wait);
    SC_EACH (ScReason, reason, result->reasons) {
        if (!sc_verdict_blocks(reason->effect))
            continue;
        reason->until = until;
        reason->message = sc_printf(pass->arena, "%s until %s", reason->message, until);
        reason->effect = result->verdict == SC_NEVER ? SC_WAITS : reason->effect;
    }
    result->verdict = sc_reasons_verdict(result->reasons);
}

/* What the limits allow while the queue is shut is of no use, so the job is judged when it opens.
 */
static void consider_opening_time(ScPass *pass)
{
    int wait = 1;
    while (wait < SC_WEEK_MINUTES && !sc_queue_is_open(pass->queue, pass->minute + wait))
        wait++;
    int start = wait_for_better_times(pass);
    if (start < 0) {
        g_autoptr(ScResult) earlier = pass->result;
        pass->minute = (pass->minute + wait) % SC_WEEK_MINUTES;
        pass->site = site_at(pass, pass->minute);
        sc_pass_judge(pass, earlier->queue);
        /* bsub has taken the job by then. */
        SC_EACH (ScReason, reason, pass->result->reasons)
            reason->effect = MIN(reason->effect, SC_NEVER);
        pass->result->verdict = MIN(pass->result->verdict, SC_NEVER);
    } else if (start > wait) {
        ScReason *reason = sc_reason_new(pass->arena, SC_WAITS, "queue-window",
                                         "the limits in force then keep this job waiting until %s",
                                         sc_week_time_text(pass->arena, pass->minute, start));
        reason->until = sc_week_time_text(pass->arena, pass->minute, start);
        sc_list_add(pass->arena, &pass->result->reasons, reason);
    }
}

void sc_pass_run(ScPass *pass)
{
    pass->minute = sc_week_minute_of(pass->context->time);
    pass->site = site_at(pass, pass->minute);
    choose_queue(pass);
    if (pass->cluster->sites.length == 1 || pass->request->diags.faults)
        return;
    if (sc_verdict_blocks(pass->result->verdict))
        consider_other_times(pass);
    else if (!sc_queue_is_open(pass->queue, pass->minute))
        consider_opening_time(pass);
}

ScPass sc_pass_again(const ScPass *model, const ScRequest *request, ScGuesses guesses)
{
    ScPass pass = {.request = request,
                   .cluster = model->cluster,
                   .context = model->context,

                   .guesses = guesses};
    sc_pass_run(&pass);
    return pass;
}
