#include "read/jobs/matcher.h"

#include "base/error.h"

#include <string.h>

enum { MOST_ANSWERED = 100 };

static void visit_settled(ScJobTray *tray, ScJobDraft *draft)
{
    if (tray->visit && !tray->failure && !tray->visit(&draft->job, tray->data, &tray->failure))
        sc_fail(&tray->failure, SC_ERROR_INPUT, "reading jobs was stopped");
    sc_request_free(draft->job.request);
}

void sc_tray_deliver_settled(void *tray, ScJobDraft *draft)
{
    ((ScJobTray *)tray)->count++;
    visit_settled(tray, draft);
}

static void deliver(ScJobTray *tray, ScJobDraft *draft)
{
    tray->count++;
    if (tray->unread)
        sc_draft_warn(
            draft, sc_printf(draft->arena, "%s; %s left out, and jobs may be missing",
                             tray->unread->message,
                             tray->unread_count > 1 ? "that and later parts are" : "that part is"));
    g_clear_error(&tray->unread);
    tray->unread_count = 0;
    if (!tray->visit || tray->failure) {
        sc_draft_free(draft);
        return;
    }
    sc_draft_settle(draft);
    visit_settled(tray, draft);
}

/* Whether bsub answered the typed line with the id of the latest job, or of its array. */
static gboolean is_latest_job(const ScJobTray *tray, const ScJobDraft *typed)
{
    const char *id = typed && tray->job ? typed->job.id : NULL;
    return id && g_str_has_prefix(tray->job->job.id, id) &&
           !g_ascii_isdigit(tray->job->job.id[strlen(id)]);
}

static void deliver_answered(ScJobTray *tray, guint kept)
{
    while (tray->answered.length > kept) {
        ScJobDraft *typed = g_queue_pop_head(&tray->answered);
        typed->job.id = NULL;
        deliver(tray, typed);
    }
}

static void merge_typed(ScJobTray *tray)
{
    sc_draft_supply(tray->job, tray->typed);
    g_clear_pointer(&tray->typed, sc_draft_free);
}

static void close_job(ScJobTray *tray)
{
    if (is_latest_job(tray, tray->typed))
        merge_typed(tray);
    for (GList *link = tray->answered.head; link; link = link->next) {
        if (!is_latest_job(tray, link->data))
            continue;
        sc_draft_supply(tray->job, link->data);
        sc_draft_free(link->data);
        g_queue_delete_link(&tray->answered, link);
        break;
    }
    if (tray->job)
        deliver(tray, g_steal_pointer(&tray->job));
}

void sc_tray_close_typed(ScJobTray *tray)
{
    if (is_latest_job(tray, tray->typed))
        merge_typed(tray);
    if (tray->typed && sc_draft_has_submission(tray->typed)) {
        guint kept = tray->typed->job.id ? MOST_ANSWERED : 0;
        g_queue_push_tail(&tray->answered, g_steal_pointer(&tray->typed));
        deliver_answered(tray, kept);
    }
    g_clear_pointer(&tray->typed, sc_draft_free);
}

static ScJobDraft *open_job(void *data, const char *id)
{
    ScJobTray *tray = data;
    if (!tray->job || strcmp(tray->job->job.id, id) != 0) {
        close_job(tray);
        tray->job = sc_draft_new();
        tray->job->job.id = sc_strdup(tray->job->arena, id);
    }
    tray->job->reasons_are_old = TRUE;
    return tray->job;
}

static void note_refusal(void *data, const char *id, const char *message)
{
    ScJobTray *tray = data;
    tray->unread_count++;
    sc_fail(&tray->unread, SC_ERROR_INPUT, "%s:" SC_COUNT ": of job %s bjobs says only \"%s\"",
            sc_stream_name(tray->stream), sc_stream_line_number(tray->stream), id, message);
}

ScDraftSource sc_tray_source(ScJobTray *tray)
{
    return (ScDraftSource){open_job, note_refusal, tray};
}

ScJobDraft *sc_tray_open_typed(ScJobTray *tray)
{
    if (!tray->typed)
        tray->typed = sc_draft_new();
    return tray->typed;
}

void sc_tray_add_command(ScJobTray *tray, const char *command)
{
    if (tray->typed && tray->typed->command) {
        if (strcmp(tray->typed->command, command) == 0)
            return;
        sc_tray_close_typed(tray);
    }
    ScJobDraft *typed = sc_tray_open_typed(tray);
    typed->command = sc_strdup(typed->arena, command);
}

void sc_tray_outdate_typed(ScJobTray *tray)
{
    if (tray->typed && sc_draft_has_submission(tray->typed))
        tray->typed->outdated = TRUE;
    for (GList *link = tray->answered.head; link; link = link->next)
        ((ScJobDraft *)link->data)->outdated = TRUE;
}

void sc_tray_empty(ScJobTray *tray, const char *foreign_prefix)
{
    /* A ticket that shows one job and one submission is about that one job. */
    if (tray->count == 0 && !tray->answered.length && !tray->unread && tray->job && tray->typed &&
        !tray->typed->job.id)
        merge_typed(tray);
    if (tray->job && tray->typed && !sc_draft_has_submission(tray->typed))
        sc_draft_warn(tray->job, "a pending reason that stands apart from any one job is left out");
    ScJobDraft *last = tray->job ? tray->job : tray->typed;
    if (foreign_prefix && last)
        sc_draft_warn(last, sc_printf(last->arena, "the text has %s lines, which bsub ignores",
                                      foreign_prefix));
    close_job(tray);
    sc_tray_close_typed(tray);
    deliver_answered(tray, 0);
}
