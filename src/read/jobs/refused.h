/* Decides which bsub line or script a refusal belongs to. `refused` is a draft that has a refusal,
 * and `later`, which may be NULL, is the submission that follows it in the text. */
#pragma once

#include "read/jobs/draft.h"

/* Gives `draft` a copy of `refusal`. */
void sc_draft_set_refusal(ScJobDraft *draft, const ScRefusal *refusal);
/* Whether it has options, and nothing shows that LSF has accepted it. `submission` may be NULL. */
gboolean sc_draft_is_unanswered(const ScJobDraft *submission);
/* Whether `later` is no new attempt, but shows what was refused: a ticket often has the message
 * first, and the command or the script after it. */
gboolean sc_refused_is_shown_by(const ScJobDraft *refused, const ScJobDraft *later);
/* Fills in `refused` from such a submission, and takes that over. */
void sc_refused_take(ScJobDraft *refused, ScJobDraft *later);
/* Whether `refusal`, which follows `later`, adds no attempt: it is the same again, or one of the
 * two messages is only a part of the other. */
gboolean sc_refused_is_repeated(const ScJobDraft *refused, const ScJobDraft *later,
                                const ScRefusal *refusal);
/* Keeps the more complete of the two messages of one attempt. */
void sc_refused_complete(ScJobDraft *refused, const ScRefusal *refusal);
