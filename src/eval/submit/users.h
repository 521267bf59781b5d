/* The checks at submission that are about the user. They are rows of the table in checks.c. */
#pragma once

#include "eval/evaluation.h"

void sc_check_user_group(ScEvaluation *eval, const ScQueueConfig *config);
void sc_check_users(ScEvaluation *eval, const ScQueueConfig *queue);
/* MAX_PEND_JOBS and MAX_PEND_SLOTS, of lsb.users and of lsb.params. */
void sc_check_pending_limits(ScEvaluation *eval, const ScQueueConfig *config);
