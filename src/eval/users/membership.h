/* Which lists include the job's user, and which of the user's groups limit the job. */
#pragma once

#include "eval/evaluation.h"

/* The user's name, for a statement. */
const char *sc_user_name(const ScEvaluation *eval);
/* The value of -G, or NULL. */
const char *sc_user_group_option(ScEvaluation *eval);

/* Whether the user is among `names`. `harmful` is the answer that would count against the job, or
 * SC_MAYBE if both would. */
ScTruth sc_user_is_in(ScEvaluation *eval, ScList names, ScTruth harmful);
/* Whether the user is to be taken as one of `names`, which are administrators. */
gboolean sc_user_administers(ScEvaluation *eval, ScList names);

/* The groups whose limits apply to a job. Without ENFORCE_ONE_UG_LIMITS, both lists are empty. */
typedef struct {
    ScList only;   /* strings: no groups but these, and those that contain them */
    ScList except; /* strings */
} ScGroupChoice;

static inline gboolean sc_chooses_groups(const ScGroupChoice *choice)
{
    return choice->only.length || choice->except.length;
}

ScGroupChoice sc_group_choice(ScEvaluation *eval);
/* Like sc_user_is_in for the users of a limit, of whose groups only the chosen ones count. */
ScTruth sc_user_is_limited(ScEvaluation *eval, const ScGroupChoice *choice, ScConsumer users,
                           ScTruth harmful);
