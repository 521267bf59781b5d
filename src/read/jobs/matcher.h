/* Matches each job that bjobs lists with the bsub line or script that submitted it, and passes the
 * job to the visitor when it is complete. */
#pragma once

#include "base/file.h"
#include "read/jobs/draft.h"

/* Is called for each job, which is freed afterwards. Returns FALSE, with `error` set, to stop. */
typedef gboolean ScJobVisitor(const ScJob *job, void *data, GError **error);

/* Is called for each record or line that cannot be read. `message` begins with its file and line.
 */
typedef void ScDamageVisitor(const char *message, void *data);

typedef struct {
    ScLineStream *stream; /* gives the file and line for messages */
    ScJobVisitor *visit;
    ScDamageVisitor *note_damage; /* if it is set, `unread` is not used */
    void *data;
    gint64 count;    /* how many jobs were delivered */
    gint64 refusals; /* how many of those were refused */
    GError *failure; /* ends the reading */
    GError *unread;  /* the first input left out since a job was last delivered */
    gint64 unread_count;

    ScJobDraft *job;        /* the latest job that has an id */
    ScJobDraft *submission; /* a bsub line or script, and reasons that follow no job */
    gboolean job_is_later;  /* the job follows that submission in the text */
    ScJobDraft *refused;    /* the latest refusal, with the submission that it answers */
    GQueue accepted; /* earlier submissions to which bsub gave an id; their jobs may follow */
    gboolean script_was_edited; /* since the latest bsub line, as far as the text suggests */
} ScJobMatcher;

/* Returns the draft to fill in for the job `id`. It is valid until the next call. */
ScJobDraft *sc_matcher_open_job(ScJobMatcher *matcher, const char *id);
/* The same for a new job whose id the text does not show. */
ScJobDraft *sc_matcher_open_unnamed_job(ScJobMatcher *matcher);
/* Notes that the current line cannot be read, so a job may be missing. */
void sc_matcher_note_error(ScJobMatcher *matcher, const char *message);
/* The same, for an error that already names its place. */
void sc_matcher_note_unread(ScJobMatcher *matcher, const GError *error);
ScJobDraft *sc_matcher_open_submission(ScJobMatcher *matcher);
void sc_matcher_close_submission(ScJobMatcher *matcher);
/* Takes the arguments of a bsub line. */
void sc_matcher_add_command(ScJobMatcher *matcher, const char *command);
/* After a bmod or a bswitch, what was typed no longer describes its job. */
void sc_matcher_outdate_submission(ScJobMatcher *matcher);
/* Copies `refusal`, and gives it the bsub line or script before it, if that has no answer yet. */
void sc_matcher_add_refusal(ScJobMatcher *matcher, const ScRefusal *refusal);
/* Tells the latest refusal that bsub has now answered with a job's number. `id` ends in ">". */
void sc_matcher_note_acceptance(ScJobMatcher *matcher, const char *id);
/* Takes over and delivers a draft to which no other line of the text belongs. */
void sc_matcher_deliver_whole(ScJobMatcher *matcher, ScJobDraft *draft);
/* Delivers a job whose request is already complete. `data` is the matcher. */
void sc_matcher_deliver_complete(void *data, ScJobDraft *draft);
/* Delivers all remaining jobs. `foreign_prefix` is the prefix of another scheduler's directives, if
 * the text has any, and otherwise NULL. */
void sc_matcher_finish(ScJobMatcher *matcher, const char *foreign_prefix);
