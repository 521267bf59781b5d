/* What a replay has found, as text or JSON. */
#pragma once

#include "site/replay/replay.h"

#include <jansson.h>

/* With `explain`, each inferred rule is also stated in words. */
void sc_replay_report(GString *out, const ScReplay *replay, gboolean color, gboolean explain);
/* Only the records that could not be read. */
void sc_replay_report_unread(GString *out, const ScReplay *replay);
/* The value of "summary". The caller owns it. */
json_t *sc_replay_summary(const ScReplay *replay);
