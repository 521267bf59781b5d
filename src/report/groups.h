/* The report on many requests: those with the same problem together, and the rest as a count. */
#pragma once

#include "result/result.h"

/* It keeps nothing of a result but text, and its size does not grow with the number of results. */
typedef struct ScGroups ScGroups;

ScGroups *sc_groups_new(gboolean color);
void sc_groups_free(ScGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScGroups, sc_groups_free)

/* `result` is for a line of a pack, or for a script of --each. */
void sc_groups_add(ScGroups *groups, const ScResult *result);
/* Writes the problems, the worst first, and then the totals. `unread` is the number of requests
 * that gave no result. */
void sc_report_groups(GString *out, const ScGroups *groups, gint64 unread);
/* Writes a line that names the request of `result`, to stand above its full report. */
void sc_report_request_heading(GString *out, const ScResult *result, gboolean color);
