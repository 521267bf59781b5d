/* What the esub hook tells the person who submits a job. */
#pragma once

#include "result/result.h"

/* Appends at most eight lines. `result` must have a reason. `remark` and `help` may be NULL. */
void sc_hook_message(GString *out, const ScResult *result, const char *remark, const char *help);
/* `text` as valid UTF-8 without control characters, cut to about `most` bytes. */
const char *sc_hook_shorten(ScArena *arena, const char *text, gsize most);
/* What the hook reports: the reason that stops the job, or else the site rule that warns of it. */
const ScReason *sc_hook_reason(const ScResult *result);
