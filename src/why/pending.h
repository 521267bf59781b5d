/* What LSF's pending reasons add to slotcalc's own result for a job. */
#pragma once

#include "eval/context.h"
#include "result/result.h"

/* Makes a new reason the decisive one. It is certain only if nothing was assumed or not checked. */
void sc_conclude(ScResult *result, ScVerdict verdict, ScCode code, const ScStatement *statement);
/* Draws the verdict on a job that is pending although nothing known stops it. The limits of
 * `context` are those whose size LSF's reasons give. */
void sc_conclude_pending(ScResult *result, const ScClusterState *state, const ScContext *context);
/* For a job whose request can never start: adds LSF's reason if that is final too, and a note if
 * LSF's reasons are all about something that passes. */
void sc_note_other_reason(ScResult *result);
/* Puts LSF's reasons into plain words that suit the verdict. */
void sc_explain_reasons(ScResult *result);
