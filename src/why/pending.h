/* What LSF's pending reasons add to slotcalc's own result for a job. */
#pragma once

#include "result/result.h"

/* Makes a new reason the decisive one. It is certain only if nothing was assumed or not checked. */
void sc_conclude(ScResult *result, ScVerdict verdict, ScCode code, const ScStatement *statement);
/* Draws the verdict on a job that is pending although nothing known stops it. `stated` (ScLimit)
 * are the limits whose size LSF's reasons give. */
void sc_conclude_pending(ScResult *result, const ScClusterState *state, ScList stated);
/* For a job that can never start: adds a note if LSF's reasons are all about something else. */
void sc_note_other_reason(ScResult *result);
