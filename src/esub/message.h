/* What the esub hook tells the person who submits a job. */
#pragma once

#include "result/result.h"

/* Appends at most eight lines. `result` must have a reason. `remark` and `help` may be NULL. */
void sc_hook_message(GString *out, const ScResult *result, const char *remark, const char *help);
/* `text` as valid UTF-8 without control characters, cut to about `most` bytes. */
const char *sc_hook_shorten(ScArena *arena, const char *text, gsize most);
