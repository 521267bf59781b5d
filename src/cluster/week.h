/* Times of the week, to the minute, in local time. Minute 0 is Sunday 00:00. */
#pragma once

#include "base/arena.h"

enum { SC_DAY_MINUTES = 24 * 60, SC_WEEK_MINUTES = 7 * SC_DAY_MINUTES };

/* A set of minutes. All zero is the empty set; a NULL pointer means "always". */
typedef struct {
    guint32 bits[SC_WEEK_MINUTES / 32];
} ScWeek;

gboolean sc_week_has(const ScWeek *week, int minute);
void sc_week_add(ScWeek *week, int minute);
void sc_week_unite(ScWeek *week, const ScWeek *other);
void sc_week_intersect(ScWeek *week, const ScWeek *other);
void sc_week_invert(ScWeek *week);

/* Adds blank-separated windows such as "20:00-6:00" or "5:18:30-1:8:30", each with an optional time
 * zone after it. FALSE if the text is anything else. */
gboolean sc_week_add_windows(ScWeek *week, const char *text);

/* Minutes from `minute` until the set next is (or is not) in force; -1 if that never happens. */
int sc_week_wait(const ScWeek *week, int minute, gboolean in_force);

int sc_week_minute_of(gint64 unix_time);
/* "20:00" for a wait that ends within a day, else "Monday 08:00". */
const char *sc_week_time_text(ScArena *arena, int minute, int wait);

/* Reads "2026-03-02T14:00", with optional seconds and zone, or a date alone. Local without a zone.
 */
gboolean sc_time_parse(const char *text, gint64 *unix_time);
