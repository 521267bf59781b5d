#include "base/amount.h"

#include "base/range.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const char *const unit_names[] = {"", "KB", "MB", "GB", "TB", "PB", "EB", "ZB"};

double sc_round(double value)
{
    return floor(value + 0.5);
}

double sc_round_up(double value)
{
    return ceil(value);
}

gboolean sc_is_multiple(double value, double step)
{
    return floor(value / step) * step == value;
}

gboolean sc_number_scan(const char **cursor, double *value)
{
    const gsize exact_digits = 15;
    const char *start = *cursor;
    const char *end = start;
    double whole = 0;
    for (; g_ascii_isdigit(*end); end++)
        whole = whole * 10 + (*end - '0');
    gboolean fraction = *end == '.' && (end > start || g_ascii_isdigit(end[1]));
    if (fraction)
        end += 1 + strspn(end + 1, "0123456789");
    if (end == start)
        return FALSE;
    *cursor = end;
    *value = whole;
    if (fraction || (gsize)(end - start) > exact_digits) {
        /* A copy, so that the unit in "1E" is not taken for an exponent. */
        g_autofree char *digits = g_strndup(start, (gsize)(end - start));
        *value = g_ascii_strtod(digits, NULL);
    }
    return TRUE;
}

void sc_number_append(GString *out, double value)
{
    char text[400];
    if (value >= 0 && value < 1e15 && value == floor(value)) {
        sc_count_append(out, (gint64)value, 1);
        return;
    }
    g_ascii_formatd(text, sizeof text, "%.15g", value);
    if (strchr(text, 'e')) {
        g_ascii_formatd(text, sizeof text, "%.20f", value);
        char *end = text + strlen(text);
        while (end[-1] == '0')
            end--;
        end[end[-1] == '.' ? -1 : 0] = '\0';
    }
    g_string_append(out, text);
}

const char *sc_number_text(ScArena *arena, double value)
{
    GString *text = g_string_new(NULL);
    sc_number_append(text, value);
    return sc_string_finish(arena, text);
}

static ScUnit unit_of_letter(char letter)
{
    for (ScUnit unit = SC_KB; unit <= SC_ZB; unit++) {
        if (sc_upper(letter) == unit_names[unit][0])
            return unit;
    }
    return SC_BARE;
}

gboolean sc_unit_parse(const char *text, gsize length, ScUnit *unit)
{
    *unit = length ? unit_of_letter(text[0]) : SC_BARE;
    if (length == 0)
        return TRUE;
    return *unit != SC_BARE && (length == 1 || (length == 2 && sc_upper(text[1]) == 'B'));
}

ScUnit sc_unit_guess(const char *text, gsize length)
{
    for (gsize i = 0; i < length; i++) {
        if (!g_ascii_isalpha(text[i]))
            return SC_BARE;
    }
    ScUnit unit = length ? unit_of_letter(text[0]) : SC_BARE;
    return unit <= SC_TB ? unit : SC_BARE;
}

const char *sc_unit_name(ScUnit unit)
{
    return unit_names[unit];
}

gboolean sc_amount_parse(const char *text, ScAmount *amount)
{
    return sc_number_scan(&text, &amount->value) && amount->value <= SC_MAX_AMOUNT &&
           sc_unit_parse(text, strlen(text), &amount->unit);
}

void sc_amount_append(GString *out, ScAmount amount)
{
    sc_number_append(out, amount.value);
    g_string_append(out, unit_names[amount.unit]);
}

double sc_amount_mb(ScAmount amount, ScUnit bare_unit)
{
    ScUnit unit = amount.unit == SC_BARE ? bare_unit : amount.unit;
    return unit == SC_MB ? amount.value : ldexp(amount.value, 10 * ((int)unit - SC_MB));
}

const char *sc_memory_text(ScArena *arena, double mb)
{
    double value = mb * 1024;
    ScUnit unit = SC_KB;
    for (; unit < SC_ZB && value >= 1024; unit++)
        value /= 1024;
    return sc_printf(arena, "%s %s", sc_number_text(arena, sc_round(value * 10) / 10),
                     unit_names[mb == 0 ? SC_MB : unit]);
}

const char *sc_memory_argument(ScArena *arena, double mb)
{
    double value = mb >= 1 ? ceil(mb) : ceil(mb * 1024);
    ScUnit unit = mb >= 1 ? SC_MB : SC_KB;
    for (; unit < SC_ZB && value > 0 && sc_is_multiple(value, 1024); unit++)
        value /= 1024;
    return sc_printf(arena, "%s%s", sc_number_text(arena, value), unit_names[unit]);
}
