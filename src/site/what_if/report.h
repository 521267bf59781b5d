/* What a proposal would change, as text or JSON. */
#pragma once

#include "site/what_if/totals.h"

#include <jansson.h>

void sc_what_if_report(GString *out, const ScWhatIf *what_if, gboolean color);

/* The object for a job that the proposal affects. The caller owns it. */
json_t *sc_job_change_json(const ScJob *job, const char *file, ScJobChange change);
/* Adds to the value of "summary". */
void sc_what_if_add_summary(json_t *summary, const ScWhatIf *what_if);
