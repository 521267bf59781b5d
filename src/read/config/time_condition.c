/* A recursive-descent parser that turns a time condition into a set of minutes. */
#include "read/config/time_condition.h"

#include "base/error.h"
#include "read/config/words.h"

#include <string.h>

typedef struct {
    const char *at;
    int depth;
} Parser;

static gboolean parse_any(Parser *parser, gboolean in_time, ScWeek *week);

static gboolean take(Parser *parser, const char *token)
{
    const char *at = sc_config_skip_blanks(parser->at);
    if (g_ascii_strncasecmp(at, token, strlen(token)) != 0)
        return FALSE;
    parser->at = at + strlen(token);
    return TRUE;
}

static gboolean parse_windows(Parser *parser, ScWeek *week)
{
    gsize length = strcspn(parser->at, "()&|!");
    g_autofree char *windows = g_strndup(parser->at, length);
    parser->at += length;
    *week = (ScWeek){0};
    return sc_week_add_windows(week, windows);
}

/* What follows an opening parenthesis. A failure leaves the depth as it was at that point. */
static gboolean parse_group(Parser *parser, gboolean in_time, ScWeek *week)
{
    if (++parser->depth > SC_MAX_NESTING || !parse_any(parser, in_time, week) || !take(parser, ")"))
        return FALSE;
    parser->depth--;
    return TRUE;
}

static gboolean parse_term(Parser *parser, gboolean in_time, ScWeek *week)
{
    gboolean negated = FALSE;
    while (take(parser, "!"))
        negated = !negated;
    gboolean ok = FALSE;
    if (take(parser, "time"))
        ok = take(parser, "(") && parse_group(parser, TRUE, week);
    else if (take(parser, "("))
        ok = parse_group(parser, in_time, week);
    else
        ok = in_time && parse_windows(parser, week);
    if (ok && negated)
        sc_week_invert(week);
    return ok;
}

/* Reads terms joined by "&&" and "||". The "&&" binds more tightly. */
static gboolean parse_any(Parser *parser, gboolean in_time, ScWeek *week)
{
    *week = (ScWeek){0};
    do {
        ScWeek all = {0};
        sc_week_invert(&all);
        do {
            ScWeek term;
            if (!parse_term(parser, in_time, &term))
                return FALSE;
            sc_week_intersect(&all, &term);
        } while (take(parser, "&&"));
        sc_week_unite(week, &all);
    } while (take(parser, "||"));
    return TRUE;
}

gboolean sc_is_condition(const char *text)
{
    const char *rest = sc_after_keyword(text + strspn(text, "(! \t"), "time");
    return rest && (*rest == '(' || g_ascii_isdigit(*rest));
}

ScConditionStatus sc_condition_parse(const char *text, ScWeek *week)
{
    Parser parser = {.at = text};
    if (parse_any(&parser, FALSE, week) &&
        (take(&parser, "#") || !*sc_config_skip_blanks(parser.at)))
        return SC_CONDITION_OK;
    return parser.depth > SC_MAX_NESTING ? SC_CONDITION_TOO_DEEP : SC_CONDITION_INVALID;
}
