/* Builds the span and cu sections, which say how tasks are spread over hosts and compute units. */
#include "resreq/build.h"

#include <string.h>

enum { HOSTS, PTILE, BLOCK, STRIPE, GTILE };
static const char *const span_keywords[] = {"hosts", "ptile", "block", "stripe", "gtile", NULL};

enum { TYPE, PREF, MAXCUS, USABLECUSLOTS, BALANCE, EXCL };
static const char *const cu_keywords[] = {"type",    "pref", "maxcus", "usablecuslots",
                                          "balance", "excl", NULL};

static ScSpan *draft_span(ScParser *p)
{
    ScSimple *draft = sc_build_draft(p);
    if (!draft->span)
        draft->span = SC_NEW(p->arena, ScSpan);
    return draft->span;
}

static void need_value(ScParser *p, ScExtent keyword, const char *example)
{
    const char *word = sc_parser_text(p, keyword);
    sc_parser_error(p, SC_CODE_MISSING_VALUE, keyword, "%s needs a value", word)->hint =
        sc_printf(p->arena, "such as %s=%s", word, example);
}

static void set_span(ScParser *p, int index, ScExtent keyword, ScExtent value, gint64 number)
{
    ScSpan *span = draft_span(p);
    gint64 *const fields[] = {&span->hosts, &span->ptile, &span->block, &span->stripe_max,
                              &span->gtile};
    if (sc_build_repeats(p, index, keyword)) {
        span->ambiguous = span->ambiguous || (index != GTILE && *fields[index] != number);
        return;
    }
    *fields[index] = number;
    span->stripe = span->stripe || index == STRIPE;
    if (index != GTILE)
        span->location = sc_parser_location(p, (ScExtent){keyword.start, value.end});
}

void sc_build_span_item(ScParser *p, ScExtent keyword, const ScExtent *value)
{
    int index = sc_parser_keyword(p, keyword, span_keywords, "span keyword");
    if (index < 0)
        return;
    if (!value && index != STRIPE)
        need_value(p, keyword, index == HOSTS ? "1" : "4");
    else if (!value)
        set_span(p, index, keyword, keyword, 0);
    else if (index == HOSTS && sc_parser_is(p, *value, "-1"))
        set_span(p, index, keyword, *value, -1);
    else
        set_span(p, index, keyword, *value, sc_parser_count(p, *value, 1, span_keywords[index]));
}

void sc_build_tile_by_host(ScParser *p, ScExtent bang)
{
    ScExtent inside = {bang.start + 1, bang.end - 1};
    if (bang.end - bang.start > 1 && !sc_parser_is(p, inside, "!")) {
        sc_parser_fix(p, SC_ERROR, SC_CODE_BAD_COUNT, bang, sc_parser_text(p, inside),
                      "only '!' may be written in quotes here");
        sc_parser_doubt(p);
    }
}

void sc_build_tile(ScParser *p, ScExtent name, ScExtent tasks)
{
    SC_ADD(p->arena, &draft_span(p)->tiles, ScTile, *sc_parser_name(p, name),
           sc_parser_count(p, tasks, 1, "a tile"));
}

void sc_build_span_tiles(ScParser *p, ScExtent keyword, ScExtent tiles)
{
    int index = sc_parser_keyword(p, keyword, span_keywords, "span keyword");
    gboolean by_host = strchr("!'\"", p->source->text[tiles.start]) != NULL;
    gboolean listed = memchr(p->source->text + tiles.start, ':', tiles.end - tiles.start) != NULL;
    if (index == PTILE || (index == GTILE && !listed))
        set_span(p, index, keyword, tiles, by_host ? SC_TILE_BY_HOST : 0);
    else if (index >= 0)
        sc_parser_count(p, tiles, 1, span_keywords[index]);
}

static void set_cu_value(ScParser *p, ScCu *cu, int index, ScExtent value)
{
    static const char *const preferences[] = {"config", "minavail", "maxavail", "bestfit", NULL};
    if (index == TYPE) {
        cu->type = *sc_parser_name(p, value);
    } else if (index == PREF) {
        int preference = sc_parser_keyword(p, value, preferences, "cu preference");
        cu->preference = preference < 0 ? NULL : preferences[preference];
    } else if (index == MAXCUS) {
        cu->max_compute_units = sc_parser_count(p, value, 1, "maxcus");
    } else {
        cu->usable_slots = sc_parser_count(p, value, 0, "usablecuslots");
    }
}

void sc_build_cu_item(ScParser *p, ScExtent keyword, const ScExtent *value)
{
    static const char *const examples[] = {"rack", "config", "1", "8"};
    int index = sc_parser_keyword(p, keyword, cu_keywords, "cu keyword");
    if (index < 0)
        return;
    ScSimple *draft = sc_build_draft(p);
    if (!draft->cu)
        draft->cu =
            SC_MAKE(p->arena, ScCu, .usable_slots = -1, .location = sc_parser_location(p, keyword));
    ScCu *cu = draft->cu;
    if (sc_build_repeats(p, index, keyword) && index < BALANCE)
        cu->ambiguous = TRUE;
    if (index >= BALANCE && value) {
        ScExtent surplus = {keyword.end, value->end};
        sc_parser_fix(p, SC_ERROR, SC_CODE_SYNTAX, surplus, "", "%s takes no value",
                      cu_keywords[index]);
    } else if (index >= BALANCE) {
        *(index == BALANCE ? &cu->balance : &cu->exclusive) = TRUE;
    } else if (value) {
        set_cu_value(p, cu, index, *value);
    } else {
        need_value(p, keyword, examples[index]);
    }
}
