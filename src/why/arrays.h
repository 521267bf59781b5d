/* Joins the elements of a job array that follow each other in a text and are alike. The text is
 * read twice. The first reading writes the groups to a temporary file, so that the second knows a
 * whole group at its first element, and no job has to be kept in memory. */
#pragma once

#include "request/job.h"

typedef struct ScArrayGroups ScArrayGroups;

ScArrayGroups *sc_array_groups_new(void);
void sc_array_groups_free(ScArrayGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScArrayGroups, sc_array_groups_free)

/* For each job of the first reading. Fails if the temporary file cannot be written. */
gboolean sc_array_groups_note(ScArrayGroups *groups, const ScJob *job, GError **error);
/* Ends the first reading. Returns how many elements were joined to an earlier one, or -1. */
gint64 sc_array_groups_rewind(ScArrayGroups *groups, GError **error);
/* For each job of the second reading: its group, which is valid until the next call, or NULL if it
 * stands alone. */
const ScElements *sc_array_groups_next(ScArrayGroups *groups, const ScJob *job);
