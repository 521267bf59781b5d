/* Reads how a job ended and what it used. bjobs -l, bhist -l, bacct -l and the job's report share
 * most of these words. */
#pragma once

#include "read/jobs/draft.h"

/* Reads a date such as "Mon Mar  2 09:14:07", with or without a year. Returns 0 if it is none. */
gint64 sc_ending_read_time(ScEnding *ending, GTimeZone *zone, const char *text);
/* Reads "800 MB", "2.9 Gbytes" or "12M". Returns 0 if it is not an amount with a unit. */
double sc_ending_read_mb(const char *text);
/* Returns the first name such as TERM_RUNLIMIT in `text`, or NULL. Free it with g_free. */
char *sc_ending_find_cause(const char *text);
/* Reads a sentence such as "Exited with exit code 1." Returns FALSE if `text` is about no end. */
gboolean sc_ending_read_status(ScJobDraft *draft, const char *text);
/* Takes an event of a long listing: `dated` is all of it, and `text` is what follows the date. */
void sc_ending_read_event(ScJobDraft *draft, GTimeZone *zone, const char *dated, const char *text);
/* Forgets an earlier run of a job that has been started again. */
void sc_ending_restart(ScJobDraft *draft);
/* Completes a draft that has been read: its state, and the options from its report's script. */
void sc_ending_settle(ScJobDraft *draft);
