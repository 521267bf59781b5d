/* What keeps a job waiting whatever its size: holds, and queues that are shut for now. */
#include "eval/submit/checks.h"

static ScReason *add_wait(ScEvaluation *eval, ScCode code, const char *message)
{
    ScReason *reason = sc_reason_new(eval->arena, SC_WAITS, code, "%s", message);
    sc_list_add(eval->arena, &eval->result->reasons, reason);
    return reason;
}

/* The minutes at which a job of `length` minutes can start and end within `window`. */
static ScWeek starts_within(const ScWeek *window, gint64 length)
{
    ScWeek starts = {0};
    gint64 open_for = 0;
    for (int minute = 2 * SC_WEEK_MINUTES - 1; minute >= 0; minute--) {
        open_for = sc_week_has(window, minute) ? open_for + 1 : 0;
        if (minute < SC_WEEK_MINUTES && open_for >= MIN(length, SC_WEEK_MINUTES))
            sc_week_add(&starts, minute);
    }
    return starts;
}

static void check_windows(ScEvaluation *eval, const ScQueueConfig *queue)
{
    ScArena *arena = eval->arena;
    gint64 length = MAX(eval->request->run_minutes, 1);
    ScWeek starts = starts_within(queue->run_window, length);
    sc_week_intersect(&starts, queue->dispatch_window);
    int wait = sc_week_wait(&starts, eval->minute, TRUE);
    if (wait == 0)
        return;
    gboolean by_dispatch = !sc_week_has(queue->dispatch_window, eval->minute) && wait > 0;
    ScReason *reason = NULL;
    if (wait < 0) {
        reason = add_wait(
            eval, SC_CODE_RUN_WINDOW,
            length > 1
                ? sc_printf(arena, "queue %s is never open for the %s that this job asks for",
                            queue->name, sc_minutes_text(arena, length))
                : sc_printf(arena, "the dispatch and run windows of queue %s never overlap",
                            queue->name));
        reason->effect = SC_NEVER;
        reason->certain = FALSE;
        sc_pass_assume(eval, "LSF starts no job whose run limit would overrun the RUN_WINDOW");
    } else {
        const char *until = sc_week_time_text(arena, eval->minute, wait);
        gboolean overruns = !by_dispatch && sc_week_has(queue->run_window, eval->minute);
        reason = add_wait(
            eval, SC_CODE_QUEUE_WINDOW,
            sc_printf(arena,
                      overruns ? "queue %s would close before this job ends, so it waits until %s"
                               : "queue %s starts no jobs until %s",
                      queue->name, until));
        reason->until = until;
    }
    reason->limit = by_dispatch ? "DISPATCH_WINDOW" : "RUN_WINDOW";
    reason->source = by_dispatch ? queue->dispatch_location : queue->run_window_location;
}

void sc_check_times(ScEvaluation *eval)
{
    const ScQueueConfig *queue = eval->queue;
    if (sc_request_find(eval->request, "-H"))
        add_wait(eval, SC_CODE_HELD, "-H holds the job until bresume releases it");
    if (sc_request_find(eval->request, "-b"))
        add_wait(eval, SC_CODE_START_TIME,
                 "-b holds the job until the time it names, unless that has passed")
            ->certain = FALSE;
    if (queue && (queue->dispatch_window || queue->run_window))
        check_windows(eval, queue);
    if (queue && queue->inactive)
        add_wait(
            eval, SC_CODE_QUEUE_INACTIVE,
            sc_printf(eval->arena, "queue %s is inactive, and starts no jobs for now", queue->name))
            ->source = queue->status_location;
}
