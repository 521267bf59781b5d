#include "base/range.h"

#include "base/error.h"

#include <string.h>

gint64 sc_divide_up(gint64 a, gint64 b)
{
    return a == SC_OPEN ? SC_OPEN : a / b + (a % b != 0);
}

ScRange sc_exactly(gint64 count)
{
    return (ScRange){count, count};
}

ScRange sc_range_add(ScRange a, ScRange b)
{
    return (ScRange){sc_add(a.min, b.min), sc_add(a.max, b.max)};
}

ScRange sc_range_multiply(ScRange a, ScRange b)
{
    return (ScRange){sc_multiply(a.min, b.min), sc_multiply(a.max, b.max)};
}

ScRange sc_range_cover(ScRange a, ScRange b)
{
    return (ScRange){MIN(a.min, b.min), MAX(a.max, b.max)};
}

ScRange sc_range_overlap(ScRange a, ScRange b)
{
    return (ScRange){MAX(a.min, b.min), MIN(a.max, b.max)};
}

gboolean sc_range_is_empty(ScRange range)
{
    return range.min > range.max;
}

gboolean sc_range_equal(ScRange a, ScRange b)
{
    return a.min == b.min && a.max == b.max;
}

const char *sc_range_text(ScArena *arena, ScRange range)
{
    if (range.max == SC_OPEN)
        return sc_printf(arena, SC_COUNT " or more", range.min);
    if (range.min == range.max)
        return sc_printf(arena, SC_COUNT, range.min);
    return sc_printf(arena, SC_COUNT " to " SC_COUNT, range.min, range.max);
}

const char *sc_range_of(ScArena *arena, ScRange range, const char *noun)
{
    return sc_printf(arena, "%s %s%s", sc_range_text(arena, range), noun,
                     range.min == 1 && range.max == 1 ? "" : "s");
}

const char *sc_count_of(ScArena *arena, gint64 count, const char *noun)
{
    return sc_range_of(arena, sc_exactly(count), noun);
}

ScCountStatus sc_count_scan(const char **cursor, gint64 *count)
{
    if (!g_ascii_isdigit(**cursor))
        return SC_COUNT_MISSING;
    gint64 value = 0;
    for (; g_ascii_isdigit(**cursor); (*cursor)++)
        value = MIN(value * 10 + (**cursor - '0'), SC_MAX_COUNT + 1);
    *count = MIN(value, SC_MAX_COUNT);
    return value > SC_MAX_COUNT ? SC_COUNT_TOO_LARGE : SC_COUNT_OK;
}

gboolean sc_count_parse(const char *text, gint64 *count)
{
    return sc_count_scan(&text, count) == SC_COUNT_OK && !*text;
}

gboolean sc_minutes_parse(const char *text, gint64 *minutes)
{
    gint64 hours = 0;
    text += strspn(text, " \t");
    if (sc_count_scan(&text, minutes) != SC_COUNT_OK)
        return FALSE;
    if (*text == ':') {
        text++;
        hours = *minutes;
        if (sc_count_scan(&text, minutes) != SC_COUNT_OK)
            return FALSE;
    }
    *minutes += hours * 60;
    return !text[strspn(text, " \t")];
}

double sc_seconds_in(char unit, double otherwise)
{
    static const char units[] = "smhd";
    static const double seconds[] = {1, 60, 3600, 86400};
    const char *found = unit ? strchr(units, unit) : NULL;
    return found ? seconds[found - units] : otherwise;
}

const char *sc_minutes_argument(ScArena *arena, gint64 minutes)
{
    if (minutes < 60)
        return sc_printf(arena, SC_COUNT, minutes);
    return sc_printf(arena, SC_COUNT ":%02d", minutes / 60, (int)(minutes % 60));
}

const char *sc_minutes_text(ScArena *arena, gint64 minutes)
{
    return minutes && minutes % 60 == 0 ? sc_count_of(arena, minutes / 60, "hour")
                                        : sc_count_of(arena, minutes, "minute");
}
