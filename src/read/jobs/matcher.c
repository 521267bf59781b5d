/* Matches jobs with their submissions, and delivers them. */
#include "read/jobs/matcher.h"

#include "base/error.h"

#include <string.h>

enum { MAX_ACCEPTED = 100 };

void sc_matcher_deliver_complete(void *data, ScJobDraft *draft)
{
    ScJobMatcher *matcher = data;
    matcher->count++;
    if (matcher->visit && !matcher->failure &&
        !matcher->visit(&draft->job, matcher->data, &matcher->failure))
        sc_fail(&matcher->failure, SC_FAILURE_INPUT, "reading jobs was stopped");
    sc_request_free(draft->job.request);
}

static void deliver(ScJobMatcher *matcher, ScJobDraft *draft)
{
    if (matcher->unread)
        sc_draft_warn(draft, "%s; %s left out, and jobs may be missing", matcher->unread->message,
                      matcher->unread_count > 1 ? "that and later parts are" : "that part is");
    g_clear_error(&matcher->unread);
    matcher->unread_count = 0;
    if (!matcher->visit || matcher->failure) {
        matcher->count++;
        sc_draft_free(draft);
        return;
    }
    sc_draft_finalize(draft);
    sc_matcher_deliver_complete(matcher, draft);
}

/* Whether bsub answered the typed line with the id of the latest job, or of its array. */
static gboolean is_latest_job(const ScJobMatcher *matcher, const ScJobDraft *submission)
{
    const char *id = submission && matcher->job ? submission->job.id : NULL;
    return id && g_str_has_prefix(matcher->job->job.id, id) &&
           !g_ascii_isdigit(matcher->job->job.id[strlen(id)]);
}

static void deliver_accepted(ScJobMatcher *matcher, guint kept)
{
    while (matcher->accepted.length > kept) {
        ScJobDraft *submission = g_queue_pop_head(&matcher->accepted);
        submission->job.id = NULL;
        deliver(matcher, submission);
    }
}

static void merge_submission(ScJobMatcher *matcher)
{
    sc_draft_fill_from(matcher->job, matcher->submission);
    g_clear_pointer(&matcher->submission, sc_draft_free);
}

static void close_job(ScJobMatcher *matcher)
{
    if (is_latest_job(matcher, matcher->submission))
        merge_submission(matcher);
    for (GList *link = matcher->accepted.head; link; link = link->next) {
        if (!is_latest_job(matcher, link->data))
            continue;
        sc_draft_fill_from(matcher->job, link->data);
        sc_draft_free(link->data);
        g_queue_delete_link(&matcher->accepted, link);
        break;
    }
    if (matcher->job)
        deliver(matcher, g_steal_pointer(&matcher->job));
}

void sc_matcher_close_submission(ScJobMatcher *matcher)
{
    if (is_latest_job(matcher, matcher->submission))
        merge_submission(matcher);
    if (matcher->submission && sc_draft_has_submission(matcher->submission)) {
        guint kept = matcher->submission->job.id ? MAX_ACCEPTED : 0;
        g_queue_push_tail(&matcher->accepted, g_steal_pointer(&matcher->submission));
        deliver_accepted(matcher, kept);
    }
    g_clear_pointer(&matcher->submission, sc_draft_free);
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

void sc_matcher_note_error(ScJobMatcher *matcher, const char *message)
{
    matcher->unread_count++;
    sc_fail(&matcher->unread, SC_FAILURE_INPUT, "%s:" SC_COUNT ": %s",
            sc_stream_name(matcher->stream), sc_stream_line_number(matcher->stream), message);
}

ScJobDraft *sc_matcher_open_submission(ScJobMatcher *matcher)
{
    if (!matcher->submission)
        matcher->submission = sc_draft_new();
    return matcher->submission;
}

void sc_matcher_add_command(ScJobMatcher *matcher, const char *command)
{
    if (matcher->submission && matcher->submission->command) {
        if (strcmp(matcher->submission->command, command) == 0)
            return;
        sc_matcher_close_submission(matcher);
    }
    ScJobDraft *submission = sc_matcher_open_submission(matcher);
    submission->command = sc_strdup(submission->arena, command);
}

void sc_matcher_outdate_submission(ScJobMatcher *matcher)
{
    if (matcher->submission && sc_draft_has_submission(matcher->submission))
        matcher->submission->outdated = TRUE;
    for (GList *link = matcher->accepted.head; link; link = link->next)
        ((ScJobDraft *)link->data)->outdated = TRUE;
}

void sc_matcher_finish(ScJobMatcher *matcher, const char *foreign_prefix)
{
    /* A ticket that shows one job and one submission is about that one job. */
    if (matcher->count == 0 && !matcher->accepted.length && !matcher->unread && matcher->job &&
        matcher->submission && !matcher->submission->job.id)
        merge_submission(matcher);
    if (matcher->job && matcher->submission && !sc_draft_has_submission(matcher->submission))
        sc_draft_warn(
            matcher->job,
            "a pending reason is left out, because it is not clear which job it belongs to");
    ScJobDraft *last = matcher->job ? matcher->job : matcher->submission;
    if (foreign_prefix && last)
        sc_draft_warn(last, "the text has %s lines, which bsub ignores", foreign_prefix);
    close_job(matcher);
    sc_matcher_close_submission(matcher);
    deliver_accepted(matcher, 0);
}
