#include "base/amount.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *const unit_names[] = {"", "KB", "MB", "GB", "TB", "PB", "EB", "ZB"};

gboolean sc_number_scan(const char **cursor, double *value)
{
    const char *start = *cursor;
    const char *end = start;
    double all_digits = 0;
    double divisor = 1;
    for (; g_ascii_isdigit(*end); end++)
        all_digits = all_digits * 10 + (*end - '0');
    if (*end == '.' && (end > start || g_ascii_isdigit(end[1]))) {
        for (end++; g_ascii_isdigit(*end); end++) {
            all_digits = all_digits * 10 + (*end - '0');
            divisor *= 10;
        }
    }
    if (end == start)
        return FALSE;
    *cursor = end;
    /* A double holds whole numbers of so few digits exactly, so their quotient is rounded once. */
    if (end - start <= DBL_DIG) {
        *value = all_digits / divisor;
        return TRUE;
    }
    /* The digits are copied, so that the unit in "1E" is not read as an exponent. */
    g_autofree char *digits = g_strndup(start, (gsize)(end - start));
    *value = g_ascii_strtod(digits, NULL);
    return TRUE;
}

void sc_number_append(GString *out, double value)
{
    char text[400];
    g_ascii_formatd(text, sizeof text, "%.15g", value + 0.0); /* the sum turns -0 into 0 */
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
    char upper = g_ascii_toupper(letter);
    for (ScUnit unit = SC_KB; unit <= SC_ZB; unit++) {
        if (upper == unit_names[unit][0])
            return unit;
    }
    return SC_BARE;
}

gboolean sc_unit_parse(const char *text, gsize length, ScUnit *unit)
{
    *unit = length ? unit_of_letter(text[0]) : SC_BARE;
    gsize letters = length == 2 && g_ascii_toupper(text[1]) == 'B' ? 1 : length;
    return length == 0 || (*unit != SC_BARE && letters == 1);
}

ScUnit sc_unit_guess(const char *text, gsize length)
{
    gboolean is_word = length && strspn(text, G_CSET_a_2_z G_CSET_A_2_Z) >= length;
    ScUnit unit = is_word ? unit_of_letter(text[0]) : SC_BARE;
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
    return sc_printf(arena, "%s %s", sc_number_text(arena, round(value * 10) / 10),
                     unit_names[mb == 0 ? SC_MB : unit]);
}

const char *sc_memory_argument(ScArena *arena, double mb)
{
    double value = mb >= 1 ? ceil(mb) : ceil(mb * 1024);
    ScUnit unit = mb >= 1 ? SC_MB : SC_KB;
    for (; unit < SC_ZB && value > 0 && fmod(value, 1024) == 0; unit++)
        value /= 1024;
    return sc_printf(arena, "%s%s", sc_number_text(arena, value), unit_names[unit]);
}
