/* Reading single tokens for the builders: keywords, counts and amounts. */
#include "resreq/parser.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

ScLocation sc_parser_location(const ScParser *p, ScExtent extent)
{
    return (ScLocation){p->source, extent};
}

const char *sc_parser_text(ScParser *p, ScExtent extent)
{
    return sc_location_text(p->arena, sc_parser_location(p, extent));
}

const char *sc_parser_quote(ScParser *p, ScExtent extent)
{
    return sc_text_quote_part(p->arena, p->source->text + extent.start, extent.end - extent.start);
}

ScName *sc_parser_name(ScParser *p, ScExtent extent)
{
    return SC_MAKE(p->arena, ScName, sc_parser_text(p, extent), sc_parser_location(p, extent));
}

gboolean sc_parser_is(const ScParser *p, ScExtent extent, const char *word)
{
    gsize length = extent.end - extent.start;
    return strlen(word) == length &&
           g_ascii_strncasecmp(p->source->text + extent.start, word, length) == 0;
}

gboolean sc_parser_fix(ScParser *p, ScSeverity severity, ScCode code, ScExtent extent,
                       const char *replacement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ScDiag *diag =
        sc_diag_valist(p->diags, severity, code, sc_parser_location(p, extent), format, arguments);
    va_end(arguments);
    if (replacement)
        sc_diag_replace(p->diags, diag, replacement);
    return TRUE;
}

gboolean sc_parser_doubt(ScParser *p)
{
    ScDiag *latest = sc_list_last(p->diags->list);
    if (latest && latest->severity == SC_ERROR)
        latest->unsure = TRUE;
    return TRUE;
}

void sc_parser_too_deep(ScParser *p)
{
    sc_fail(&p->error, SC_FAILURE_LIMIT,
            "%s: parentheses and braces nest past slotcalc's limit of %d deep",
            sc_source_label(p->arena, p->source), SC_MAX_NESTING);
}

int sc_parser_find_keyword(ScParser *p, ScExtent extent, const char *const *keywords)
{
    for (int i = 0; keywords[i]; i++) {
        if (!sc_parser_is(p, extent, keywords[i]))
            continue;
        if (strncmp(p->source->text + extent.start, keywords[i], extent.end - extent.start) != 0)
            sc_diag_offer(p->diags,
                          sc_parser_warn(p, SC_CODE_KEYWORD_CASE, extent,
                                         "keyword %s is not in lower case, which bsub may refuse",
                                         sc_parser_quote(p, extent)),
                          keywords[i]);
        return i;
    }
    return -1;
}

/* Returns the keyword that `word` is a typo for, or that other schedulers call `word`. */
static const char *keyword_meant(const char *word, const char *const *keywords)
{
    static const char *const synonyms[][2] = {
        {"nodes", "hosts"}, {"node", "hosts"}, {"node", "host"}, {"ppn", "ptile"},
        {"slot", "task"},   {"core", "task"},  {"cpu", "task"},  {"exclusive", "excl"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (g_ascii_strcasecmp(word, synonyms[i][0]) == 0 &&
            g_strv_contains(keywords, synonyms[i][1]))
            return synonyms[i][1];
    }
    return sc_text_nearest(word, keywords);
}

int sc_parser_keyword(ScParser *p, ScExtent extent, const char *const *keywords, const char *kind)
{
    int index = sc_parser_find_keyword(p, extent, keywords);
    if (index < 0) {
        ScDiag *diag = sc_parser_error(p, SC_CODE_UNKNOWN_KEYWORD, extent, "unrecognized %s %s",
                                       kind, sc_parser_quote(p, extent));
        diag->hint = sc_printf(p->arena, "expected %s", sc_text_either(p->arena, keywords));
        sc_diag_offer(p->diags, diag, keyword_meant(sc_parser_text(p, extent), keywords));
    }
    return index;
}

gint64 sc_parser_count(ScParser *p, ScExtent extent, gint64 least, const char *what)
{
    const char *start = p->source->text + extent.start;
    const char *end = p->source->text + extent.end;
    const char *cursor = start;
    gint64 count = 0;
    if (sc_source_scan_count(p->arena, p->source, &cursor, &count, &p->error) && cursor == end &&
        count >= least)
        return count;

    const char *bound = least > 0 ? "above 0" : "of 0 or more";
    ScDiag *diag =
        sc_parser_error(p, SC_CODE_BAD_COUNT, extent, "%s must be a whole number %s, not %s", what,
                        bound, sc_parser_quote(p, extent));
    /* The manuals forbid 0 only as a delay, which alone is read after the result is made. */
    diag->unsure = cursor == end && !p->result;
    double value = 0;
    cursor = start;
    if (sc_number_scan(&cursor, &value) && cursor == end && ceil(value) >= (double)least)
        sc_diag_replace(p->diags, diag, sc_number_text(p->arena, ceil(value)));
    return least;
}

ScQuantity *sc_parser_quantity(ScParser *p, ScExtent extent)
{
    ScQuantity *quantity = SC_MAKE(p->arena, ScQuantity, .location = sc_parser_location(p, extent));
    const char *cursor = p->source->text + extent.start;
    if (!sc_number_scan(&cursor, &quantity->amount.value)) {
        sc_parser_error(p, SC_CODE_BAD_AMOUNT, extent, "an amount cannot be negative");
        return quantity;
    }
    if (quantity->amount.value > SC_MAX_AMOUNT) {
        sc_fail(&p->error, SC_FAILURE_LIMIT,
                "%s: %s is past slotcalc's limit of 10^18 for an amount",
                sc_source_label(p->arena, p->source), sc_parser_quote(p, extent));
        quantity->amount.value = 0;
    }
    ScExtent suffix = {(guint)(cursor - p->source->text), extent.end};
    gsize length = suffix.end - suffix.start;
    char *end = NULL;
    double whole = length > 1 && g_ascii_toupper(*cursor) == 'E'
                       ? g_ascii_strtod(p->source->text + extent.start, &end)
                       : 0;
    if (end == p->source->text + extent.end && whole <= SC_MAX_AMOUNT) {
        /* R and Python print large numbers like 1e+06. It is not known whether LSF accepts that. */
        ScDiag *diag =
            sc_parser_warn(p, SC_CODE_BAD_AMOUNT, extent, "bsub may not read an exponent");
        diag->reading = "a number may have an exponent";
        sc_diag_replace(p->diags, diag, sc_number_text(p->arena, whole));
        quantity->amount.value = whole;
    } else if (!sc_unit_parse(cursor, length, &quantity->amount.unit)) {
        ScDiag *diag = sc_parser_error(p, SC_CODE_UNKNOWN_UNIT, suffix, "unrecognized unit %s",
                                       sc_parser_quote(p, suffix));
        ScUnit meant = sc_unit_guess(cursor, length);
        diag->hint = "expected KB, MB, GB, TB, PB, EB or ZB";
        sc_diag_offer(p->diags, diag, meant == SC_BARE ? NULL : sc_unit_name(meant));
    }
    return quantity;
}
