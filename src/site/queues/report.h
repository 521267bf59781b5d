/* Writes the largest jobs that a user can run in each queue. `queues` is a list of ScQueueMaxima.
 */
#pragma once

#include "base/arena.h"

/* With `explain`, the limit that sets each figure follows the table. */
void sc_report_queues(GString *out, ScList queues, const char *user, gboolean explain,
                      gboolean color);
/* Appends one object for each queue. */
void sc_report_queues_json(GString *out, ScList queues);
