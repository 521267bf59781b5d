#include "eval/submit/shown_limits.h"
#include "eval/submit/submit.h"

static ScReason *add_wait(ScEvaluation *eval, ScCode code, const char *sentence, const char *text)
{
    const char *queue = eval->queue ? eval->queue->name : NULL;
    return sc_add_reason(eval, &eval->result->reasons, SC_WAITS, code,
                         SC_SAY(eval->arena, sentence, .queue = queue, .text = text));
}

/* The minutes at which a job of `length` minutes can start and also end within `window`. */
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

static void check_queue_windows(ScEvaluation *eval, const ScQueueConfig *queue)
{
    gint64 length = sc_run_limit_is_own(eval) ? MAX(eval->request->run_minutes, 1) : 1;
    ScWeek starts = starts_within(queue->run_window, length);
    sc_week_intersect(&starts, queue->dispatch_window);
    int wait = sc_week_wait(&starts, eval->minute, TRUE);
    if (wait == 0)
        return;
    gboolean by_dispatch = !sc_week_has(queue->dispatch_window, eval->minute) && wait > 0;
    ScReason *reason = NULL;
    if (wait < 0) {
        reason = add_wait(eval, SC_CODE_RUN_WINDOW,
                          length > 1 ? sc_say_window_too_short : sc_say_windows_never_overlap,
                          sc_minutes_text(eval->arena, length));
        reason->effect = SC_NEVER;

    } else {
        const char *until = sc_week_time_text(eval->arena, eval->minute, wait);
        gboolean is_open = !by_dispatch && sc_week_has(queue->run_window, eval->minute);
        reason = add_wait(eval, SC_CODE_QUEUE_WINDOW,
                          is_open ? sc_say_window_would_close : sc_say_window_closed, until);
        reason->until = until;
        if (is_open)
            sc_reason_uses(reason, SC_RULE_RUN_WINDOW_LENGTH);
    }
    reason->limit = by_dispatch ? "DISPATCH_WINDOW" : "RUN_WINDOW";
    reason->limit_location = by_dispatch ? queue->dispatch_location : queue->run_window_location;
}

void sc_check_windows(ScEvaluation *eval)
{
    const ScQueueConfig *queue = eval->queue;
    if (sc_request_find(eval->request, "-H"))
        add_wait(eval, SC_CODE_HELD, sc_say_held, NULL);
    if (sc_request_find(eval->request, "-b"))
        sc_doubt(eval, add_wait(eval, SC_CODE_START_TIME, sc_say_start_time, NULL),
                 sc_say_doubt_start_time);
    if (queue && (queue->dispatch_window || queue->run_window))
        check_queue_windows(eval, queue);
    if (queue && queue->inactive)
        add_wait(eval, SC_CODE_QUEUE_INACTIVE, sc_say_queue_inactive, NULL)->limit_location =
            queue->status_location;
}
