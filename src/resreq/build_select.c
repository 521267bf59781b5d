/* Builds the expression of the select section. */
#include "resreq/build.h"

#include "base/text.h"

#include <string.h>

/* The remaining arguments initialize further fields. */
#define NEW_EXPR(p, kind, extent, ...)                                                             \
    SC_MAKE((p)->arena, ScExpr, kind, FALSE, sc_parser_location(p, extent), __VA_ARGS__)

static void add_link(ScParser *p, ScExpr *chain, ScOp op, ScExtent op_extent, ScExpr *operand)
{
    SC_ADD(p->arena, &chain->links, ScLink, op, op_extent, operand);
    chain->location.extent.end = operand->location.extent.end;
}

ScExpr *sc_build_any_host(ScParser *p, ScExtent dash)
{
    /* {-} is IBM's own way to write a term that asks for nothing. */
    if (p->token.kind == '}')
        return NULL;
    sc_parser_fix(p, SC_WARNING, SC_CODE_OLD_SHORTHAND, dash, "type==any",
                  "\"-\" is old shorthand for \"type==any\", which most clusters refuse");
    ScExpr *type =
        NEW_EXPR(p, SC_EXPR_NAME, dash, .text = "type", .builtin = sc_builtin_find("type"));
    return sc_build_chain(p, type, SC_OP_EQ, dash, NEW_EXPR(p, SC_EXPR_NAME, dash, .text = "any"));
}

static const ScExprKind chain_kinds[] = {
    [SC_OP_OR] = SC_EXPR_OR,
    [SC_OP_AND] = SC_EXPR_AND,
    [SC_OP_EQ] = SC_EXPR_EQUALITY,
    [SC_OP_NE] = SC_EXPR_EQUALITY,
    [SC_OP_LT] = SC_EXPR_RELATION,
    [SC_OP_LE] = SC_EXPR_RELATION,
    [SC_OP_GT] = SC_EXPR_RELATION,
    [SC_OP_GE] = SC_EXPR_RELATION,
    [SC_OP_ADD] = SC_EXPR_SUM,
    [SC_OP_SUBTRACT] = SC_EXPR_SUM,
    [SC_OP_MULTIPLY] = SC_EXPR_PRODUCT,
    [SC_OP_DIVIDE] = SC_EXPR_PRODUCT,
};

ScExpr *sc_build_chain(ScParser *p, ScExpr *left, ScOp op, ScExtent op_extent, ScExpr *right)
{
    ScExpr *chain = left;
    if (left->kind != chain_kinds[op] || left->parenthesised) {
        chain = NEW_EXPR(p, chain_kinds[op], left->location.extent, .links = {0});
        add_link(p, chain, op, op_extent, left);
    }
    add_link(p, chain, op, op_extent, right);
    return chain;
}

ScExpr *sc_build_signed(ScParser *p, ScExtent signs, ScExpr *operand)
{
    ScExtent extent = {signs.start, operand->location.extent.end};
    ScList runs = sc_text_split(p->arena, sc_parser_text(p, signs), SC_BLANKS);
    return NEW_EXPR(p, SC_EXPR_SIGNED, extent, .text = sc_list_join(p->arena, runs, ""),
                    .operand = operand);
}

ScExpr *sc_build_number(ScParser *p, ScExtent extent)
{
    return NEW_EXPR(p, SC_EXPR_NUMBER, extent, .amount = sc_parser_quantity(p, extent)->amount);
}

ScExpr *sc_build_string(ScParser *p, ScExtent extent)
{
    const char *text = sc_parser_text(p, (ScExtent){extent.start + 1, extent.end - 1});
    if (!*text)
        sc_parser_error(p, SC_CODE_EMPTY_VALUE, extent, "the value in quotes is empty");
    return NEW_EXPR(p, SC_EXPR_STRING, extent, .text = text);
}

/* A value that is not a plain name becomes a string, so that it is printed in quotes. */
ScExpr *sc_build_word(ScParser *p, ScExtent extent)
{
    ScExpr *expr = sc_build_name(p, extent);
    gboolean punctuated = strpbrk(expr->text, "-#/") != NULL;
    gboolean numeric = g_ascii_isdigit(expr->text[0]);
    if (!punctuated && !numeric && !strchr(expr->text, '.'))
        return expr;
    expr->kind = SC_EXPR_STRING;
    const char *quoted = sc_printf(p->arena, "'%s'", expr->text);
    if (punctuated)
        sc_parser_fix(p, SC_ERROR, SC_CODE_UNQUOTED_VALUE, extent, quoted,
                      "%s needs quotes, or bsub reads it as arithmetic",
                      sc_parser_quote(p, extent));
    else if (numeric)
        sc_parser_fix(p, SC_WARNING, SC_CODE_UNQUOTED_VALUE, extent, quoted,
                      "%s starts with a digit, so bsub may want it in quotes",
                      sc_parser_quote(p, extent));
    return expr;
}

ScExpr *sc_build_name(ScParser *p, ScExtent extent)
{
    const char *text = sc_parser_text(p, extent);
    return NEW_EXPR(p, SC_EXPR_NAME, extent, .text = text, .builtin = sc_builtin_find(text));
}

ScExpr *sc_build_call(ScParser *p, ScExtent function, ScExtent argument, ScExtent extent)
{
    if (sc_parser_keyword(p, function, (const char *const[]){"defined", NULL}, "function") < 0)
        sc_parser_doubt(p);
    ScExpr *expr = sc_build_name(p, argument);
    expr->kind = SC_EXPR_DEFINED;
    expr->location.extent = extent;
    return expr;
}

ScExpr *sc_build_parentheses(ScExpr *expr, ScExtent extent)
{
    expr->parenthesised = TRUE;
    expr->location.extent = extent;
    return expr;
}
