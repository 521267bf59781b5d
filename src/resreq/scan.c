#include "resreq/scan.h"

#include "base/text.h"
#include "resreq.tab.h"

#include <string.h>

ScExtent sc_scan_advance(ScParser *p, gsize length)
{
    p->match = (ScExtent){p->offset, p->offset + (guint)length};
    p->offset = p->match.end;
    return p->match;
}

void sc_scan_back(ScParser *p)
{
    p->offset = p->match.start;
}

gboolean sc_scan_in_items(const ScParser *p)
{
    return p->inside != SC_SELECT && p->inside != SC_SECTIONS;
}

static gboolean takes_word(const ScParser *p, ScExtent name)
{
    static const char *const in_select[] = {"hname", "type", "model", "status", NULL};
    static const char *const in_rusage[] = {"gmodel", "gvendor",     "glink", "nvlink", "mig",
                                            "mode",   "j_exclusive", "mps",   NULL};
    if (sc_scan_in_items(p) && p->inside != SC_RUSAGE)
        return FALSE;
    for (const char *const *word = p->inside == SC_RUSAGE ? in_rusage : in_select; *word; word++) {
        if (sc_parser_is(p, name, *word))
            return TRUE;
    }
    return FALSE;
}

gboolean sc_scan_note(ScParser *p, int token)
{
    p->earlier = p->previous;
    p->previous = p->token;
    p->token = (ScToken){token, p->match};
    return (token == '=' || token == TOK_EQ || token == TOK_NE) && p->previous.kind == TOK_NAME &&
           takes_word(p, p->previous.extent);
}

int sc_scan_heading(ScParser *p)
{
    static const int tokens[SC_SECTIONS] = {TOK_SELECT, TOK_ORDER, TOK_RUSAGE,  TOK_SPAN,
                                            TOK_SAME,   TOK_CU,    TOK_AFFINITY};
    ScExtent name = p->match;
    name.end = name.start + (guint)strcspn(p->source->text + name.start, "[" SC_BLANKS);
    const char *close = strchr(p->source->text + p->match.end, ']');
    if (p->inside == SC_AFFINITY && close && sc_parser_find_keyword(p, name, sc_level_names) >= 0) {
        ScExtent brackets = {p->match.end - 1, (guint)(close + 1 - p->source->text)};
        const char *number = sc_parser_text(p, (ScExtent){brackets.start + 1, brackets.end - 1});
        sc_parser_fix(p, SC_ERROR, SC_CODE_SYNTAX, brackets, sc_printf(p->arena, "(%s)", number),
                      "the number of units goes in parentheses");
        p->explained = TRUE;
        return TOK_STRAY;
    }
    int section = sc_parser_keyword(p, name, sc_section_names, "section");
    if (section < 0) {
        p->explained = TRUE;
        return TOK_STRAY;
    }
    /* A heading inside a section is a syntax error, whose message must name the open section. */
    if (p->inside == SC_SECTIONS) {
        p->inside = (ScSection)section;
        p->heading = name;
    }
    return tokens[section];
}

static gboolean push(ScParser *p, char bracket)
{
    if (p->depth == SC_MAX_NESTING) {
        sc_parser_too_deep(p);
        return FALSE;
    }
    p->open[p->depth++] = bracket;
    return TRUE;
}

static gboolean innermost_is(const ScParser *p, char bracket)
{
    return p->depth > 0 && p->open[p->depth - 1] == bracket;
}

int sc_scan_bracket(ScParser *p, char bracket)
{
    if (bracket == '(' || bracket == '{')
        return push(p, bracket) ? bracket : TOK_STRAY;
    if (bracket == ']')
        p->inside = SC_SECTIONS;
    else if (innermost_is(p, bracket == ')' ? '(' : '{'))
        p->depth--;
    return bracket;
}

/* Reads the angle bracket that ends the current match as `brace`. */
static void take_as_brace(ScParser *p, char brace)
{
    if (!p->with_braces) {
        p->with_braces = sc_strdup(p->arena, p->source->text);
        p->first_angle = (ScExtent){p->match.end - 1, p->match.end};
    }
    p->with_braces[p->match.end - 1] = brace;
}

int sc_scan_count(ScParser *p)
{
    char bracket = p->source->text[p->match.end - 1];
    if (bracket == '<')
        take_as_brace(p, '{');
    return push(p, bracket) ? TOK_COUNT : TOK_STRAY;
}

static const char *what_follows(const ScParser *p)
{
    const char *rest = p->source->text + p->offset;
    return rest + strspn(rest, SC_BLANKS);
}

int sc_scan_angle(ScParser *p, char angle)
{
    if (p->inside != SC_SECTIONS)
        return angle;
    if (angle == '<' && p->token.kind == '+' && p->previous.kind == '}') {
        take_as_brace(p, '{');
        return push(p, '<') ? '{' : TOK_STRAY;
    }
    /* A comparison needs an operand next; a closing bracket has none. */
    const char *rest = what_follows(p);
    if (angle == '>' && innermost_is(p, '<') &&
        (p->token.kind == ']' || rest >= p->source->text + p->end || strchr("+|}", *rest))) {
        take_as_brace(p, '}');
        p->depth--;
        return '}';
    }
    return angle;
}

int sc_scan_shorthand(ScParser *p, char mark)
{
    if (p->token.kind == ']' || p->token.kind == '}')
        return mark;
    const char *meaning = mark == ':' ? "&&" : "||";
    ScDiag *diag = sc_parser_warn(p, SC_CODE_OLD_SHORTHAND, p->match,
                                  "\"%c\" is old shorthand for \"%s\", which most clusters refuse",
                                  mark, meaning);
    diag->hint = mark == ',' ? "write && if both conditions must be true" : NULL;
    diag->reading = mark == ',' ? "\",\" in select means \"or\"" : "\":\" in select means \"and\"";
    sc_diag_replace(p->diags, diag, mark == ':' ? " && " : " || ");
    return mark == ':' ? TOK_AND : TOK_OR;
}

gboolean sc_scan_closing_semicolon(ScParser *p)
{
    if (p->inside != SC_SECTIONS || what_follows(p) < p->source->text + p->end)
        return FALSE;
    ScDiag *diag =
        sc_parser_warn(p, SC_CODE_SEMICOLON, p->match,
                       "\";\" is not allowed in a -R string, and bsub may stop reading there");
    diag->reading = "bsub ignores the \";\"";
    sc_diag_replace(p->diags, diag, "");
    return TRUE;
}

gboolean sc_scan_trailing_comma(ScParser *p)
{
    const char *rest = what_follows(p);
    if (*rest != ']' && *rest != ')' && !g_str_has_prefix(rest, "||"))
        return FALSE;
    return sc_parser_fix(p, SC_WARNING, SC_CODE_TRAILING_COLON, p->match, "",
                         "nothing follows \",\", which bsub may refuse");
}
