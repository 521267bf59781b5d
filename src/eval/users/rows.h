/* Which rows of lsb.users limit a job. */
#pragma once

#include "eval/users/membership.h"

typedef struct {
    double amount;
    const char *location;
    const char *group; /* the group that shares the amount; NULL if it is for the user alone */
    ScRule rule;       /* see ScCap */
} ScRowLimit;

/* The limits (ScRowLimit) that one column of lsb.users puts on the job. */
ScList sc_row_limits(ScEvaluation *eval, const ScGroupChoice *choice, ScUserColumn column);
/* Lists a limit that may apply as not checked, unless that list is long already. */
gboolean sc_can_note_unsure_limit(const ScEvaluation *eval);
void sc_note_unsure_limit(ScEvaluation *eval, const char *sentence, const char *name,
                          const char *location);
