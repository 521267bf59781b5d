/* Each rule below recognises one common mistake. It reports it, with a fix if there is one, and
 * returns TRUE. The first rule that matches is used. */
#include "resreq/syntax_errors.h"

#include "base/text.h"
#include "resreq.tab.h"

#include <string.h>

typedef gboolean Rule(ScParser *p);

#define FIX_SYNTAX(p, ...) sc_parser_fix(p, SC_ERROR, SC_CODE_SYNTAX, __VA_ARGS__)

static const char *token_text(const ScParser *p)
{
    return p->source->text + p->token.extent.start;
}

static gboolean is_heading(int kind)
{
    return kind >= TOK_SELECT && kind <= TOK_AFFINITY;
}

static gboolean is_operand(int kind)
{
    return kind == TOK_NAME || kind == TOK_NUMBER || kind == TOK_STRING || kind == TOK_WORD;
}

/* The section that contains the unexpected token. If that is "]", the scanner has left it. */
static ScSection section_at_token(const ScParser *p)
{
    if (is_heading(p->token.kind) && p->heading.start == p->token.extent.start)
        return SC_SECTIONS;
    if (p->token.kind != ']' || !p->heading.end ||
        memchr(p->source->text + p->heading.end, ']', p->token.extent.start - p->heading.end))
        return p->inside;
    ScSection section = SC_SELECT;
    while (section < SC_SECTIONS && !sc_parser_is(p, p->heading, sc_section_names[section]))
        section++;
    return section;
}

static gboolean in_expression(const ScParser *p)
{
    ScSection section = section_at_token(p);
    return section == SC_SELECT ||
           (section == SC_SECTIONS && p->previous.kind != ']' && p->previous.kind != '}');
}

static ScExtent between_tokens(const ScParser *p)
{
    return (ScExtent){p->previous.extent.end, p->token.extent.start};
}

static ScExtent both_tokens(const ScParser *p)
{
    return (ScExtent){p->previous.extent.start, p->token.extent.end};
}

static gboolean typographic_mark(ScParser *p)
{
    gsize length = 0;
    if (!sc_text_typographic(token_text(p), &length))
        return FALSE;
    ScDiag *diag = sc_parser_error(p, SC_CODE_TYPOGRAPHIC, p->token.extent,
                                   "%s is a typographic character, as pasted from a web page",
                                   sc_parser_quote(p, p->token.extent));
    diag->hint = "type it again";
    diag->fix = sc_text_plain(p->arena, p->source->text);
    return TRUE;
}

static gboolean shell_variable(ScParser *p)
{
    if (*token_text(p) != '$')
        return FALSE;
    sc_parser_error(p, SC_CODE_UNEXPANDED_VARIABLE, p->token.extent,
                    "a shell variable was not expanded")
        ->hint = "variables are not expanded in a #BSUB line or between single quotes";
    return TRUE;
}

static gboolean unclosed_quote(ScParser *p)
{
    const char *quote = token_text(p);
    if (p->token.kind != TOK_STRAY || !strchr("'\"", *quote))
        return FALSE;
    ScDiag *diag =
        sc_parser_error(p, SC_CODE_UNCLOSED_QUOTE, p->token.extent, "this quote is not closed");
    gsize end = p->token.extent.end + strcspn(quote + 1, "])&|" SC_BLANKS);
    if (p->previous.kind == TOK_EQ || p->previous.kind == TOK_NE || p->previous.kind == '=')
        diag->fix = sc_location_replace(p->arena, sc_location(p->source, end, end),
                                        *quote == '"' ? "\"" : "'");
    else
        sc_diag_replace(p->diags, diag, "");
    return TRUE;
}

/* rusage=[...], rusage(...) and span{...}. */
static gboolean section_without_bracket(ScParser *p)
{
    const char *text = p->source->text;
    for (gsize at = 0; at <= p->token.extent.start; at++) {
        gsize length = strspn(text + at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        gsize mark = at + length + strspn(text + at + length, SC_BLANKS);
        const char *name = length && length < 10 ? sc_strndup(p->arena, text + at, length) : "";
        at += length;
        if (!g_strv_contains(sc_section_names, name) || !text[mark] ||
            !strchr("=:({", text[mark]) || sc_parser_is(p, p->heading, "affinity"))
            continue;
        const char *rest = text + mark + 1;
        gsize blanks = strspn(rest, SC_BLANKS);
        const char *close = strchr(rest, text[mark] == '(' ? ')' : '}');
        ScDiag *diag =
            sc_parser_error(p, SC_CODE_SYNTAX, ((ScExtent){(guint)mark, (guint)mark + 1}),
                            "\"[\" must follow %s, not \"%c\"", name, text[mark]);
        if (rest[blanks] == '[')
            diag->fix = sc_printf(p->arena, "%.*s%s", (int)at, text, rest + blanks);
        else if (close && strchr("({", text[mark]))
            diag->fix = sc_printf(p->arena, "%.*s[%.*s]%s", (int)at, text, (int)(close - rest),
                                  rest, close + 1);
        else
            diag->fix = sc_printf(p->arena, "%.*s[%s", (int)at, text, rest);
        return TRUE;
    }
    return FALSE;
}

static gboolean option_inside(ScParser *p)
{
    const char *text = token_text(p);
    if (p->token.kind != '-' || p->previous.kind != ']' || !g_ascii_isalpha(text[1]))
        return FALSE;
    ScExtent rest = {p->token.extent.start, p->end};
    sc_parser_error(p, SC_CODE_OPTION_INSIDE, rest, "there is a bsub option inside the -R string")
        ->hint = "close the quotes before it";
    return TRUE;
}

static gboolean word_operator(ScParser *p)
{
    if (!in_expression(p))
        return FALSE;
    if (sc_parser_is(p, p->token.extent, "and"))
        return sc_parser_fix(p, SC_ERROR, SC_CODE_BAD_OPERATOR, p->token.extent, "&&",
                             "\"and\" is written \"&&\"");
    if (sc_parser_is(p, p->token.extent, "or"))
        return sc_parser_fix(p, SC_ERROR, SC_CODE_BAD_OPERATOR, p->token.extent, "||",
                             "\"or\" is written \"||\"");
    return sc_parser_is(p, p->previous.extent, "not") &&
           sc_parser_fix(p, SC_ERROR, SC_CODE_BAD_OPERATOR,
                         (ScExtent){p->previous.extent.start, p->token.extent.start}, "!",
                         "\"not\" is written \"!\"");
}

static gboolean wrong_operator(ScParser *p)
{
    static const char *const typos[][2] = {
        {"=>", ">="},  {"=<", "<="},  {"<>", "!="},  {"=!", "!="},  {"**", "&&"},
        {"===", "=="}, {"!==", "!="}, {"> =", ">="}, {"< =", "<="}, {">>", ">"},
        {"&&&", "&&"}, {"&", "&&"},   {"|", "||"},   {";", "&&"}};
    for (gsize i = 0; in_expression(p) && i < G_N_ELEMENTS(typos); i++) {
        ScExtent extent = typos[i][0][1] ? both_tokens(p) : p->token.extent;
        if (sc_parser_is(p, extent, typos[i][0])) {
            sc_diag_offer(p->diags,
                          sc_parser_error(p, SC_CODE_BAD_OPERATOR, extent,
                                          "\"%s\" is not an operator", typos[i][0]),
                          typos[i][1]);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean tilde(ScParser *p)
{
    if (*token_text(p) != '~' || !in_expression(p))
        return FALSE;
    sc_parser_error(p, SC_CODE_BAD_OPERATOR, p->token.extent,
                    "\"~\" means \"not\" only in lists of hosts or users, not in select")
        ->hint = "write hname!='host' or !resource";
    return sc_parser_doubt(p);
}

static gboolean detached_unit(ScParser *p)
{
    ScUnit unit = SC_BARE;
    return p->previous.kind == TOK_NUMBER && p->token.kind == TOK_NAME &&
           sc_unit_parse(token_text(p), p->token.extent.end - p->token.extent.start, &unit) &&
           FIX_SYNTAX(p, (ScExtent){p->previous.extent.end, p->token.extent.end},
                      sc_parser_text(p, p->token.extent),
                      "there must be no blank between a number and its unit");
}

static gboolean dangling_operator(ScParser *p)
{
    int next = p->token.kind;
    if (next != TOK_YYEOF && next != ']' && next != ')' && next != '}')
        return FALSE;
    int last = p->previous.kind;
    if (last == '=' || last == '@' || last == TOK_NE || last == TOK_EQ || last == '>' ||
        last == '<' || last == TOK_GE || last == TOK_LE) {
        sc_parser_error(p, SC_CODE_MISSING_VALUE, p->previous.extent, "a value must follow %s",
                        sc_parser_quote(p, p->previous.extent))
            ->hint = "was a shell variable empty?";
        return TRUE;
    }
    if (last != TOK_AND && last != TOK_OR && last != '+' && last != ',')
        return FALSE;
    ScDiag *diag = sc_parser_error(p, SC_CODE_MISSING_VALUE, p->previous.extent,
                                   "nothing follows %s", sc_parser_quote(p, p->previous.extent));
    diag->fix = sc_location_replace(
        p->arena, sc_location(p->source, p->earlier.extent.end, p->token.extent.start), "");
    /* The old syntax of select has lists, and a list may end in its separator. */
    diag->unsure = strchr(",:", p->source->text[p->previous.extent.start]) != NULL;
    return TRUE;
}

static gboolean parentheses_for_braces(ScParser *p)
{
    if (!is_heading(p->token.kind) || p->previous.kind != '(' || p->earlier.kind != '*')
        return FALSE;
    GString *fix = g_string_new(p->source->text);
    guint squares = 0;
    for (char *c = fix->str; *c; c++) {
        squares += (guint)((*c == '[') - (*c == ']'));
        if (!squares && (*c == '(' || *c == ')'))
            *c = *c == '(' ? '{' : '}';
    }
    sc_parser_error(p, SC_CODE_MISSING_BRACES, p->previous.extent,
                    "a term goes in braces, not parentheses")
        ->fix = sc_string_finish(p->arena, fix);
    return sc_parser_doubt(p);
}

static gboolean unclosed_bracket(ScParser *p)
{
    int next = p->token.kind;
    ScSection section = section_at_token(p);
    ScExtent after_previous = {p->previous.extent.end, p->previous.extent.end};
    if (next != TOK_YYEOF && next != ']' && next != '}' && !is_heading(next))
        return FALSE;
    if (p->depth && p->open[p->depth - 1] == '(' && p->previous.kind != '(')
        return sc_parser_fix(p, SC_ERROR, SC_CODE_UNBALANCED, after_previous, ")",
                             "a \"(\" is not closed");
    if (section != SC_SECTIONS && next != ']') {
        if (is_heading(p->previous.kind))
            return sc_parser_fix(p, SC_ERROR, SC_CODE_UNBALANCED, p->previous.extent, NULL,
                                 "this section has no content and no \"]\"");
        gboolean joined =
            p->previous.kind == TOK_AND || p->previous.kind == ',' || p->previous.kind == ':';
        ScExtent gap = {joined ? p->earlier.extent.end : p->previous.extent.end,
                        p->token.extent.start};
        return sc_parser_fix(p, SC_ERROR, SC_CODE_UNBALANCED, gap, is_heading(next) ? "] " : "]",
                             "the %s section is not closed by \"]\"", sc_section_names[section]);
    }
    if (next == TOK_YYEOF && p->depth && p->open[p->depth - 1] != '(')
        return sc_parser_fix(p, SC_ERROR, SC_CODE_UNBALANCED, after_previous, "}",
                             "a \"{\" is not closed");
    return (next == '}' || (next == ']' && section == SC_SECTIONS)) &&
           sc_parser_fix(p, SC_ERROR, SC_CODE_UNBALANCED, p->token.extent, "",
                         "this \"%c\" has no matching opening bracket", next);
}

static gboolean surplus_parenthesis(ScParser *p)
{
    const char *text = p->source->text;
    int balance = 0;
    for (guint i = 0; i < p->token.extent.end; i++)
        balance += (text[i] == '(') - (text[i] == ')');
    return p->token.kind == ')' && balance < 0 &&
           sc_parser_fix(p, SC_ERROR, SC_CODE_UNBALANCED, p->token.extent, "",
                         "this \")\" has no matching \"(\"");
}

static gboolean between_blocks(ScParser *p)
{
    if (p->previous.kind == '}' && (p->token.kind == TOK_COUNT || p->token.kind == '{'))
        return FIX_SYNTAX(p, between_tokens(p), " + ",
                          "terms are joined by \"+\", and alternatives by \"||\"");
    if (p->token.kind == TOK_NUMBER && p->source->text[p->token.extent.end] == '{')
        return FIX_SYNTAX(p, (ScExtent){p->token.extent.end, p->token.extent.end}, "*",
                          "\"*\" is missing between the count and its braces");
    if (p->previous.kind == TOK_NUMBER && p->token.kind == '{' && p->inside == SC_SECTIONS)
        return FIX_SYNTAX(p, between_tokens(p), "*",
                          "\"*\" is missing between the count and its braces");
    if (p->earlier.kind != '}' || (p->previous.kind != TOK_OR && p->previous.kind != '+'))
        return FALSE;
    ScExtent rest = {p->token.extent.start, p->end};
    return sc_parser_fix(p, SC_ERROR, SC_CODE_MISSING_BRACES, rest,
                         sc_printf(p->arena, "{%s}", sc_parser_text(p, rest)),
                         "each term and each alternative needs braces");
}

static gboolean after_section(ScParser *p)
{
    if (p->previous.kind != ']' || p->token.kind == TOK_YYEOF)
        return FALSE;
    const char *text = token_text(p);
    if (strchr(",:;", *text)) {
        gsize blanks = strspn(text + 1, SC_BLANKS);
        ScExtent mark = {p->token.extent.start, p->token.extent.end + (guint)blanks};
        return FIX_SYNTAX(p, mark, " ", "sections are joined by a blank, not \"%c\"", *text) &&
               sc_parser_doubt(p);
    }
    if (p->token.kind != TOK_NAME && p->token.kind != '!')
        return FALSE;
    ScExtent rest = {p->token.extent.start, p->token.extent.start + (guint)strcspn(text, "[}")};
    gboolean is_last = p->source->text[rest.end] != '[';
    const char *fix = is_last ? sc_printf(p->arena, "select[%s]", sc_parser_text(p, rest)) : NULL;
    return sc_parser_fix(p, SC_ERROR, SC_CODE_MISPLACED_SELECT, is_last ? rest : p->token.extent,
                         fix, "a condition without select[...] must come before all sections");
}

static gboolean missing_operator(ScParser *p)
{
    return in_expression(p) && (is_operand(p->previous.kind) || p->previous.kind == ')') &&
           (is_operand(p->token.kind) || p->token.kind == '!') &&
           sc_parser_fix(p, SC_ERROR, SC_CODE_MISSING_OPERATOR, between_tokens(p), " && ",
                         "an operator is missing between two conditions") &&
           sc_parser_doubt(p);
}

/* In span and cu, ":" is known only from job scripts, so another mark may work too. */
static gboolean doubt_separator(ScParser *p, ScSection section)
{
    return (section != SC_SPAN && section != SC_CU) || sc_parser_doubt(p);
}

static gboolean wrong_separator(ScParser *p)
{
    ScSection section = section_at_token(p);
    if (section == SC_SELECT || section == SC_SECTIONS)
        return FALSE;
    const char *message =
        sc_printf(p->arena, "items of %s are joined by \":\"", sc_section_names[section]);
    const char *text = token_text(p);
    gboolean item_ended = is_operand(p->previous.kind) || p->previous.kind == ')';
    if (section == SC_RUSAGE && p->earlier.kind == TOK_NUMBER && p->previous.kind == ',' &&
        p->token.kind == TOK_NUMBER)
        return FIX_SYNTAX(p, p->previous.extent,
                          p->token.extent.end - p->token.extent.start == 3 ? "" : ".",
                          "a number cannot contain a comma");
    if (p->earlier.kind == TOK_NAME && p->previous.kind == ':' && p->token.kind == TOK_NUMBER) {
        /* Drop the earlier diagnostic, which says that the keyword has no value. */
        p->diags->list = (ScList){0};
        return FIX_SYNTAX(p, p->previous.extent, "=", "write \"=\" before a value, not \":\"");
    }
    if (section == SC_SPAN && p->token.kind == ',' && !strstr(p->source->text, "gtile"))
        return FIX_SYNTAX(p, p->token.extent, NULL,
                          "span takes just one of hosts, ptile, block and stripe") &&
               sc_parser_doubt(p);
    if (section == SC_AFFINITY && p->previous.kind == ')' && p->token.kind == ',' &&
        (strstr(text, "same") == text + 1 || strstr(text, "exclusive") == text + 1))
        return FIX_SYNTAX(p, both_tokens(p), ",",
                          "same= and exclusive= go inside the unit's parentheses");
    if (item_ended && (p->token.kind == TOK_AND || (*text && strchr(",;", *text)))) {
        ScExtent gap = {p->previous.extent.end, p->token.extent.end};
        gap.end += (guint)strspn(p->source->text + gap.end, SC_BLANKS);
        return FIX_SYNTAX(p, gap, ":", "%s", message) && doubt_separator(p, section);
    }
    return item_ended && p->token.kind == TOK_NAME &&
           FIX_SYNTAX(p, between_tokens(p), ":", "%s", message) && doubt_separator(p, section);
}

static gboolean comparison_outside_select(ScParser *p)
{
    int kind = p->token.kind;
    ScSection section = section_at_token(p);
    if (in_expression(p) || section == SC_SECTIONS ||
        (kind != '>' && kind != '<' && kind != TOK_GE && kind != TOK_LE && kind != TOK_EQ))
        return FALSE;
    gboolean takes_names = section == SC_ORDER || section == SC_SAME;
    const char *takes = takes_names ? "plain names" : "\"=\"";
    return FIX_SYNTAX(p, p->token.extent, takes_names ? NULL : "=",
                      "%s takes %s; comparisons belong in select", sc_section_names[section],
                      takes);
}

static gboolean unit_with_equals(ScParser *p)
{
    return p->inside == SC_AFFINITY && p->previous.kind == '=' && p->token.kind == TOK_NUMBER &&
           FIX_SYNTAX(p, both_tokens(p),
                      sc_printf(p->arena, "(%s)", sc_parser_text(p, p->token.extent)),
                      "the number of units goes in parentheses");
}

void sc_explain_syntax_error(ScParser *p, const char *const *expected)
{
    static Rule *const rules[] = {
        typographic_mark,       shell_variable,
        unclosed_quote,         section_without_bracket,
        option_inside,          word_operator,
        wrong_operator,         tilde,
        detached_unit,          dangling_operator,
        parentheses_for_braces, between_blocks,
        unclosed_bracket,       surplus_parenthesis,
        after_section,          missing_operator,
        wrong_separator,        comparison_outside_select,
        unit_with_equals,
    };
    p->result = NULL;
    if (p->explained || p->error)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i](p))
            return;
    }
    const guint most_listed = 5;
    ScSection section = section_at_token(p);
    const char *what =
        p->token.kind == TOK_YYEOF ? "end of the string" : sc_parser_quote(p, p->token.extent);
    const char *where =
        section == SC_SECTIONS ? "" : sc_printf(p->arena, " in %s", sc_section_names[section]);
    ScDiag *diag =
        sc_parser_error(p, SC_CODE_SYNTAX, p->token.extent, "unexpected %s%s", what, where);
    /* It is not confirmed that select has no escapes, and that a function takes only one name. */
    diag->unsure = in_expression(p) && (*token_text(p) == '\\' || *token_text(p) == ',');
    if (*expected && g_strv_length((char **)expected) <= most_listed)
        diag->hint = sc_printf(p->arena, "expected %s", sc_text_either(p->arena, expected));
}
