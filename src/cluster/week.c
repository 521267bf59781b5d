/* Sets of minutes of the week, and the time windows that describe them. */
#include "cluster/week.h"

#include "base/range.h"
#include "base/text.h"

#include <string.h>
#include <time.h>

gboolean sc_week_has(const ScWeek *week, int minute)
{
    minute %= SC_WEEK_MINUTES;
    return !week || (week->bits[minute / 32] >> (minute % 32) & 1);
}

void sc_week_add(ScWeek *week, int minute)
{
    minute %= SC_WEEK_MINUTES;
    week->bits[minute / 32] |= 1U << (minute % 32);
}

void sc_week_unite(ScWeek *week, const ScWeek *other)
{
    for (gsize i = 0; i < G_N_ELEMENTS(week->bits); i++)
        week->bits[i] |= other ? other->bits[i] : G_MAXUINT32;
}

void sc_week_intersect(ScWeek *week, const ScWeek *other)
{
    for (gsize i = 0; other && i < G_N_ELEMENTS(week->bits); i++)
        week->bits[i] &= other->bits[i];
}

void sc_week_invert(ScWeek *week)
{
    for (gsize i = 0; i < G_N_ELEMENTS(week->bits); i++)
        week->bits[i] = ~week->bits[i];
}

/* Reads [day:]hour[:minute]. Returns how often it repeats, in minutes; or 0 if it is malformed. */
static int scan_moment(const char **cursor, int *minute)
{
    gint64 fields[3] = {0};
    int count = 0;
    do {
        *cursor += count > 0;
        if (sc_count_scan(cursor, &fields[count++]) != SC_COUNT_OK)
            return 0;
    } while (count < 3 && **cursor == ':');
    gint64 day = count == 3 ? fields[0] : 0;
    const gint64 *clock = fields + (count == 3);
    if (day > 7 || clock[0] > 24 || clock[1] > 59)
        return 0;
    *minute = (int)(day % 7 * SC_DAY_MINUTES + clock[0] * 60 + clock[1]);
    return count == 3 ? SC_WEEK_MINUTES : SC_DAY_MINUTES;
}

/* How far local clocks are ahead of those of the named zone, in minutes. */
static gboolean zone_shift(const char *name, int *shift)
{
    static const struct {
        const char *name;
        int minutes;
    } zones[] = {{"UTC", 0},    {"GMT", 0},    {"EST", -300}, {"EDT", -240}, {"CDT", -300},
                 {"MST", -420}, {"MDT", -360}, {"PST", -480}, {"PDT", -420}, {"CET", 60},
                 {"CEST", 120}, {"EET", 120},  {"EEST", 180}, {"JST", 540},  {"KST", 540},
                 {"HKT", 480},  {"SGT", 480},  {"AEST", 600}};
    time_t now = time(NULL);
    struct tm local;
    localtime_r(&now, &local);
    *shift = 0;
    if (g_ascii_strcasecmp(name, local.tm_zone) == 0)
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(zones); i++) {
        if (g_ascii_strcasecmp(name, zones[i].name) == 0) {
            *shift = (int)(local.tm_gmtoff / 60) - zones[i].minutes;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean add_window(ScWeek *week, const char *text, int shift)
{
    int begin = 0;
    int end = 0;
    int cycle = scan_moment(&text, &begin);
    if (!cycle || *text++ != '-' || scan_moment(&text, &end) != cycle || *text)
        return FALSE;
    /* A window that ends when it begins is open all the time. */
    int length = (end - begin + 2 * cycle - 1) % cycle + 1;
    for (int start = begin + shift + SC_WEEK_MINUTES; start < begin + shift + 2 * SC_WEEK_MINUTES;
         start += cycle) {
        for (int minute = start; minute < start + length; minute++)
            sc_week_add(week, minute);
    }
    return TRUE;
}

gboolean sc_week_add_windows(ScWeek *week, const char *text)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScList words = sc_text_split(arena, text, SC_BLANKS);
    for (guint i = 0; i < words.length; i++) {
        const char *window = words.items[i];
        const char *next = words.items[i + 1];
        int shift = 0;
        if (next && g_ascii_isalpha(*next) && !zone_shift(words.items[++i], &shift))
            return FALSE;
        if (!add_window(week, window, shift))
            return FALSE;
    }
    return words.length > 0;
}

int sc_week_wait(const ScWeek *week, int minute, gboolean in_force)
{
    for (int wait = 0; wait < SC_WEEK_MINUTES; wait++) {
        if (sc_week_has(week, minute + wait) == in_force)
            return wait;
    }
    return -1;
}

int sc_week_minute_of(gint64 unix_time)
{
    time_t seconds = (time_t)unix_time;
    struct tm local = {0};
    localtime_r(&seconds, &local);
    return local.tm_wday * SC_DAY_MINUTES + local.tm_hour * 60 + local.tm_min;
}

const char *sc_week_time_text(ScArena *arena, int minute, int wait)
{
    static const char *const days[] = {"Sunday ",   "Monday ", "Tuesday ", "Wednesday ",
                                       "Thursday ", "Friday ", "Saturday "};
    int then = (minute + wait) % SC_WEEK_MINUTES;
    return sc_printf(arena, "%s%02d:%02d", wait < SC_DAY_MINUTES ? "" : days[then / SC_DAY_MINUTES],
                     then % SC_DAY_MINUTES / 60, then % 60);
}

gboolean sc_time_parse(const char *text, gint64 *unix_time)
{
    const gsize date_length = strlen("2026-03-02");
    const gsize minute_length = strlen("2026-03-02T14:00");
    g_autoptr(GString) full = g_string_new(text);
    if (full->len == date_length)
        g_string_append(full, "T00:00");
    if (full->len >= minute_length && full->str[minute_length] != ':')
        g_string_insert(full, (gssize)minute_length, ":00");
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(full->str, zone);
    if (moment)
        *unix_time = g_date_time_to_unix(moment);
    return moment != NULL;
}
