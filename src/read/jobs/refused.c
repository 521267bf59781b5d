#include "read/jobs/refused.h"

#include "base/text.h"

void sc_draft_set_refusal(ScJobDraft *draft, const ScRefusal *refusal)
{
    ScRefusal *copy = SC_COPY(draft->arena, ScRefusal, refusal);
    copy->text = sc_strdup(draft->arena, refusal->text);
    copy->lines = (ScList){0};
    SC_EACH (const char, line, refusal->lines)
        sc_list_add(draft->arena, &copy->lines, sc_strdup(draft->arena, line));
    draft->job.refusal = copy;
}

gboolean sc_draft_is_unanswered(const ScJobDraft *submission)
{
    return submission && sc_draft_has_submission(submission) && !submission->job.id &&
           !submission->job.reasons.length && !submission->outdated;
}

gboolean sc_refused_is_shown_by(const ScJobDraft *refused, const ScJobDraft *later)
{
    if (!sc_draft_is_unanswered(later) || !sc_refusal_is_of_bsub(refused->job.refusal))
        return FALSE;
    if (!sc_draft_has_submission(refused))
        return TRUE;
    if (later->directives.length && refused->directives.length)
        return FALSE;
    if (!refused->command)
        return sc_text_has_unquoted(later->command, '<');
    return !later->command || g_str_equal(later->command, refused->command);
}

void sc_refused_take(ScJobDraft *refused, ScJobDraft *later)
{
    sc_arena_own(refused->arena, later, (GDestroyNotify)sc_draft_free);
    refused->command_is_cut |= !refused->command && later->command_is_cut;
    refused->command = refused->command ? refused->command : later->command;
    refused->directives = refused->directives.length ? refused->directives : later->directives;
    sc_list_extend(refused->arena, &refused->unread, later->unread);
}

gboolean sc_refused_is_repeated(const ScJobDraft *refused, const ScJobDraft *later,
                                const ScRefusal *refusal)
{
    const ScRefusal *earlier = refused->job.refusal;
    gboolean is_equal = g_str_equal(earlier->text, refusal->text);
    if (!sc_draft_is_unanswered(later))
        return is_equal || earlier->is_mention || earlier->is_retried || refusal->is_mention;
    return (is_equal || earlier->is_mention) && sc_refused_is_shown_by(refused, later);
}

void sc_refused_complete(ScJobDraft *refused, const ScRefusal *refusal)
{
    const ScRefusal *earlier = refused->job.refusal;
    /* When bsub gives up after its retries, the first message still has the cause. */
    if (earlier->is_retried && !refusal->is_retried && !refusal->is_mention) {
        const char *first = earlier->text;
        sc_draft_set_refusal(refused, refusal);
        sc_list_add_once(refused->arena, &refused->job.refusal->lines, first);
    } else if (earlier->lacks_cause || (earlier->is_mention && !refusal->is_mention) ||
               (!earlier->lines.length && g_str_equal(earlier->text, refusal->text))) {
        sc_draft_set_refusal(refused, refusal);
    }
}
