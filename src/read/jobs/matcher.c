/* Matches jobs with their submissions, and delivers them. */
#include "read/jobs/matcher.h"

#include "base/error.h"
#include "base/text.h"
#include "read/jobs/ending.h"
#include "read/jobs/refused.h"
#include "read/words.h"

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
    if (draft->job.reasons.length > SC_MAX_PENDING_REASONS)
        sc_fail(&matcher->failure, SC_FAILURE_LIMIT,
                "%s is past slotcalc's limit of %d pending reasons for one job",
                sc_stream_name(matcher->stream), SC_MAX_PENDING_REASONS);
    if (!matcher->visit || matcher->failure) {
        matcher->count++;
        sc_draft_free(draft);
        return;
    }
    sc_ending_settle(draft);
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
        submission->was_accepted = submission->job.id != NULL;
        /* Only a pending reason shows that the job is still there, to be changed by its id. */
        if (!submission->job.reasons.length)
            submission->job.id = NULL;
        deliver(matcher, submission);
    }
}

/* A report has the whole script already, and lacks only the command line. */
static void fill_job(ScJobDraft *job, const ScJobDraft *submission)
{
    if (job->job.ending.script.length && !job->job.resreq_known && !submission->outdated)
        job->command = submission->command ? sc_strdup(job->arena, submission->command) : NULL;
    else
        sc_draft_fill_from(job, submission);
}

static void merge_submission(ScJobMatcher *matcher)
{
    fill_job(matcher->job, matcher->submission);
    g_clear_pointer(&matcher->submission, sc_draft_free);
}

static void close_job(ScJobMatcher *matcher)
{
    if (is_latest_job(matcher, matcher->submission))
        merge_submission(matcher);
    for (GList *link = matcher->accepted.head; link; link = link->next) {
        if (!is_latest_job(matcher, link->data))
            continue;
        fill_job(matcher->job, link->data);
        sc_draft_free(link->data);
        g_queue_delete_link(&matcher->accepted, link);
        break;
    }
    if (matcher->job)
        deliver(matcher, g_steal_pointer(&matcher->job));
}

static void deliver_refused(ScJobMatcher *matcher)
{
    ScJobDraft *refused = g_steal_pointer(&matcher->refused);
    /* A part of a message that follows no command may be about some other day. */
    if (refused->job.refusal->is_mention && !sc_draft_has_submission(refused) &&
        (matcher->job || matcher->count || matcher->submission)) {
        sc_draft_free(refused);
        return;
    }
    refused->job.refusal->typed = refused->command;
    matcher->refusals++;
    deliver(matcher, refused);
}

/* If the text lists a job, a later submission is probably that job's. */
static void complete_refused(ScJobMatcher *matcher)
{
    if (matcher->refused && sc_refused_is_shown_by(matcher->refused, matcher->submission) &&
        (!matcher->job || sc_draft_has_submission(matcher->refused)))
        sc_refused_take(matcher->refused, g_steal_pointer(&matcher->submission));
}

static gboolean holds_refused_job(const ScJobMatcher *matcher)
{
    return matcher->refused && sc_refusal_is_of_bsub(matcher->refused->job.refusal);
}

void sc_matcher_close_submission(ScJobMatcher *matcher)
{
    complete_refused(matcher);
    if (matcher->submission && holds_refused_job(matcher))
        deliver_refused(matcher);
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
    matcher->job_is_later = TRUE;
    return matcher->job;
}

ScJobDraft *sc_matcher_open_unnamed_job(ScJobMatcher *matcher)
{
    close_job(matcher);
    return sc_matcher_open_job(matcher, "");
}

void sc_matcher_note_error(ScJobMatcher *matcher, const char *message)
{
    g_autoptr(GError) error = NULL;
    sc_fail(&error, SC_FAILURE_INPUT, "%s:" SC_COUNT ": %s", sc_stream_name(matcher->stream),
            sc_stream_line_number(matcher->stream), message);
    sc_matcher_note_unread(matcher, error);
}

void sc_matcher_note_unread(ScJobMatcher *matcher, const GError *error)
{
    if (matcher->note_damage) {
        matcher->note_damage(error->message, matcher->data);
        return;
    }
    matcher->unread_count++;
    if (!matcher->unread)
        matcher->unread = g_error_copy(error);
}

void sc_matcher_deliver_whole(ScJobMatcher *matcher, ScJobDraft *draft)
{
    close_job(matcher);
    deliver(matcher, draft);
}

ScJobDraft *sc_matcher_open_submission(ScJobMatcher *matcher)
{
    if (!matcher->submission)
        matcher->submission = sc_draft_new();
    matcher->job_is_later = FALSE;
    return matcher->submission;
}

/* Returns the name after "<" in a bsub line, or NULL. */
static char *script_name(const char *command)
{
    if (!command || !sc_text_has_unquoted(command, '<') || strstr(command, "<<"))
        return NULL;
    const char *name = sc_skip_blanks(strrchr(command, '<') + 1);
    name += g_str_has_prefix(name, "./") ? strlen("./") : 0;
    return g_strndup(name, strcspn(name, " \t;|>"));
}

/* Returns the #BSUB lines of the latest attempt, if `command` reads the same file; or NULL. The
 * same command is usually typed again only after the file was changed. */
static char *script_of_latest_attempt(const ScJobMatcher *matcher, const char *command)
{
    const ScJobDraft *latest = matcher->submission ? matcher->submission : matcher->refused;
    if (!latest || matcher->script_was_edited || g_strcmp0(latest->command, command) == 0)
        return NULL;
    g_autofree char *earlier = script_name(latest->command);
    g_autofree char *name = script_name(command);
    if (!name || g_strcmp0(earlier, name) != 0)
        return NULL;
    return g_strdup(sc_list_join(latest->arena, sc_draft_script(latest), "\n"));
}

void sc_matcher_add_command(ScJobMatcher *matcher, const char *command)
{
    g_autofree char *script = script_of_latest_attempt(matcher, command);
    matcher->job_is_later = matcher->script_was_edited = FALSE;
    /* A script between a refused "bsub < job.sh" and a command that reads none is the first's. */
    if (matcher->refused && matcher->refused->command &&
        sc_text_has_unquoted(matcher->refused->command, '<') && !sc_text_has_unquoted(command, '<'))
        complete_refused(matcher);
    if (matcher->submission && matcher->submission->command) {
        if (strcmp(matcher->submission->command, command) == 0)
            return;
        sc_matcher_close_submission(matcher);
    }
    ScJobDraft *submission = sc_matcher_open_submission(matcher);
    submission->command = sc_strdup(submission->arena, command);
    if (strstr(command, "bsub") &&
        g_regex_match_simple("[;&|] *bsub +[-<]", command, G_REGEX_RAW, 0))
        sc_draft_warn(submission, "the line has more than one bsub command, and only the first is "
                                  "read; put each on a line of its own");
    if (script)
        submission->earlier_directives = sc_text_split(submission->arena, script, "\n");
}

static void count_change(ScJobMatcher *matcher, int step)
{
    ScJobDraft *latest = matcher->submission;
    if (latest && sc_draft_has_submission(latest))
        latest->outdated = MAX(latest->outdated + step, 0);
    for (GList *link = matcher->accepted.head; link; link = link->next) {
        ScJobDraft *accepted = link->data;
        accepted->outdated = MAX(accepted->outdated + step, 0);
    }
}

void sc_matcher_outdate_submission(ScJobMatcher *matcher)
{
    count_change(matcher, 1);
}

void sc_matcher_add_refusal(ScJobMatcher *matcher, const ScRefusal *refusal)
{
    gboolean of_bsub = sc_refusal_is_of_bsub(refusal);
    if (!of_bsub && !refusal->is_mention)
        count_change(matcher, -1);
    if (matcher->refused &&
        sc_refused_is_repeated(matcher->refused, matcher->submission, refusal)) {
        if (sc_refused_is_shown_by(matcher->refused, matcher->submission))
            sc_refused_take(matcher->refused, g_steal_pointer(&matcher->submission));
        sc_refused_complete(matcher->refused, refusal);
        return;
    }
    if (matcher->refused)
        deliver_refused(matcher);
    matcher->refused =
        of_bsub && !matcher->job_is_later && sc_draft_is_unanswered(matcher->submission)
            ? g_steal_pointer(&matcher->submission)
            : sc_draft_new();
    sc_draft_set_refusal(matcher->refused, refusal);
}

void sc_matcher_note_acceptance(ScJobMatcher *matcher, const char *id)
{
    if (!holds_refused_job(matcher) || matcher->refused->job.refusal->later_id)
        return;
    ScRefusal *refusal = matcher->refused->job.refusal;
    if ((!refusal->is_retried && !refusal->is_mention) || matcher->submission) {
        refusal->later_id = sc_strndup(matcher->refused->arena, id, strcspn(id, ">"));
        return;
    }
    /* bsub kept trying, and succeeded. */
    matcher->refused->job.refusal = NULL;
    if (sc_draft_has_submission(matcher->refused))
        matcher->submission = g_steal_pointer(&matcher->refused);
    g_clear_pointer(&matcher->refused, sc_draft_free);
}

void sc_matcher_finish(ScJobMatcher *matcher, const char *foreign_prefix)
{
    complete_refused(matcher);
    if (holds_refused_job(matcher))
        deliver_refused(matcher);
    /* A ticket that shows one job and one submission is about that one job. */
    if (matcher->count == matcher->refusals && !matcher->accepted.length && !matcher->unread &&
        matcher->job && matcher->submission && !matcher->submission->job.id)
        merge_submission(matcher);
    if (matcher->job && matcher->submission && !sc_draft_has_submission(matcher->submission))
        sc_draft_warn(
            matcher->job,
            "a pending reason is left out, because it is not clear which job it belongs to");
    ScJobDraft *last = matcher->job ? matcher->job : matcher->submission;
    if (foreign_prefix && last)
        sc_draft_warn(last, "the text has %s lines, which bsub ignores", foreign_prefix);
    close_job(matcher);
    /* Pending reasons are explained even if the text has nothing else. */
    if (!matcher->count && !matcher->accepted.length && !foreign_prefix && matcher->submission &&
        matcher->submission->job.reasons.length && !sc_draft_has_submission(matcher->submission))
        deliver(matcher, g_steal_pointer(&matcher->submission));
    sc_matcher_close_submission(matcher);
    deliver_accepted(matcher, 0);
    /* A change that was refused comes after the job that it was meant for. */
    if (matcher->refused)
        deliver_refused(matcher);
}
