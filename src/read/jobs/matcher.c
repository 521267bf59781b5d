#include "read/jobs/matcher.h"

#include "base/error.h"

#include <string.h>

enum { MOST_ANSWERED = 100 };

static void visit_settled(ScJobMatcher *matcher, ScJobDraft *draft)
{
    if (matcher->visit && !matcher->failure &&
        !matcher->visit(&draft->job, matcher->data, &matcher->failure))
        sc_fail(&matcher->failure, SC_FAILURE_INPUT, "reading jobs was stopped");
    sc_request_free(draft->job.request);
}

void sc_matcher_deliver_settled(void *matcher, ScJobDraft *draft)
{
    ((ScJobMatcher *)matcher)->count++;
    visit_settled(matcher, draft);
}

static void deliver(ScJobMatcher *matcher, ScJobDraft *draft)
{
    matcher->count++;
    if (matcher->unread)
        sc_draft_warn(draft, sc_printf(draft->arena, "%s; %s left out, and jobs may be missing",
                                       matcher->unread->message,
                                       matcher->unread_count > 1 ? "that and later parts are"
                                                                 : "that part is"));
    g_clear_error(&matcher->unread);
    matcher->unread_count = 0;
    if (!matcher->visit || matcher->failure) {
        sc_draft_free(draft);
        return;
    }
    sc_draft_finalize(draft);
    visit_settled(matcher, draft);
}

/* Whether bsub answered the typed line with the id of the latest job, or of its array. */
static gboolean is_latest_job(const ScJobMatcher *matcher, const ScJobDraft *typed)
{
    const char *id = typed && matcher->job ? typed->job.id : NULL;
    return id && g_str_has_prefix(matcher->job->job.id, id) &&
           !g_ascii_isdigit(matcher->job->job.id[strlen(id)]);
}

static void deliver_answered(ScJobMatcher *matcher, guint kept)
{
    while (matcher->answered.length > kept) {
        ScJobDraft *typed = g_queue_pop_head(&matcher->answered);
        typed->job.id = NULL;
        deliver(matcher, typed);
    }
}

static void merge_typed(ScJobMatcher *matcher)
{
    sc_draft_supply(matcher->job, matcher->typed);
    g_clear_pointer(&matcher->typed, sc_draft_free);
}

static void close_job(ScJobMatcher *matcher)
{
    if (is_latest_job(matcher, matcher->typed))
        merge_typed(matcher);
    for (GList *link = matcher->answered.head; link; link = link->next) {
        if (!is_latest_job(matcher, link->data))
            continue;
        sc_draft_supply(matcher->job, link->data);
        sc_draft_free(link->data);
        g_queue_delete_link(&matcher->answered, link);
        break;
    }
    if (matcher->job)
        deliver(matcher, g_steal_pointer(&matcher->job));
}

void sc_matcher_close_typed(ScJobMatcher *matcher)
{
    if (is_latest_job(matcher, matcher->typed))
        merge_typed(matcher);
    if (matcher->typed && sc_draft_has_submission(matcher->typed)) {
        guint kept = matcher->typed->job.id ? MOST_ANSWERED : 0;
        g_queue_push_tail(&matcher->answered, g_steal_pointer(&matcher->typed));
        deliver_answered(matcher, kept);
    }
    g_clear_pointer(&matcher->typed, sc_draft_free);
}

ScJobDraft *sc_matcher_open_job(ScJobMatcher *matcher, const char *id)
{
    if (!matcher->job || strcmp(matcher->job->job.id, id) != 0) {
        close_job(matcher);
        matcher->job = sc_draft_new();
        matcher->job->job.id = sc_strdup(matcher->job->arena, id);
    }
    matcher->job->reasons_are_old = TRUE;
    return matcher->job;
}

void sc_matcher_note_error(ScJobMatcher *matcher, const char *id, const char *message)
{
    matcher->unread_count++;
    sc_fail(&matcher->unread, SC_FAILURE_INPUT, "%s:" SC_COUNT ": of job %s bjobs says only \"%s\"",
            sc_stream_name(matcher->stream), sc_stream_line_number(matcher->stream), id, message);
}

ScJobDraft *sc_matcher_open_typed(ScJobMatcher *matcher)
{
    if (!matcher->typed)
        matcher->typed = sc_draft_new();
    return matcher->typed;
}

void sc_matcher_add_command(ScJobMatcher *matcher, const char *command)
{
    if (matcher->typed && matcher->typed->command) {
        if (strcmp(matcher->typed->command, command) == 0)
            return;
        sc_matcher_close_typed(matcher);
    }
    ScJobDraft *typed = sc_matcher_open_typed(matcher);
    typed->command = sc_strdup(typed->arena, command);
}

void sc_matcher_outdate_typed(ScJobMatcher *matcher)
{
    if (matcher->typed && sc_draft_has_submission(matcher->typed))
        matcher->typed->outdated = TRUE;
    for (GList *link = matcher->answered.head; link; link = link->next)
        ((ScJobDraft *)link->data)->outdated = TRUE;
}

void sc_matcher_empty(ScJobMatcher *matcher, const char *foreign_prefix)
{
    /* A ticket that shows one job and one submission is about that one job. */
    if (matcher->count == 0 && !matcher->answered.length && !matcher->unread && matcher->job &&
        matcher->typed && !matcher->typed->job.id)
        merge_typed(matcher);
    if (matcher->job && matcher->typed && !sc_draft_has_submission(matcher->typed))
        sc_draft_warn(matcher->job,
                      "a pending reason that stands apart from any one job is left out");
    ScJobDraft *last = matcher->job ? matcher->job : matcher->typed;
    if (foreign_prefix && last)
        sc_draft_warn(last, sc_printf(last->arena, "the text has %s lines, which bsub ignores",
                                      foreign_prefix));
    close_job(matcher);
    sc_matcher_close_typed(matcher);
    deliver_answered(matcher, 0);
}
