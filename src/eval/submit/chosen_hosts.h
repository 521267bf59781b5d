/* The hosts that -m and -hostfile ask for. */
#pragma once

#include "eval/evaluation.h"

/* Sets the evaluation's chosen_hosts, queue_hosts and first_hosts. Its queue must be set. */
void sc_choose_hosts(ScEvaluation *eval);
/* Refuses the job if the queue lacks the hosts that it asks for. */
void sc_check_chosen_hosts(ScEvaluation *eval, const ScQueueConfig *queue);
