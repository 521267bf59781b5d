/* Builds the expression of the select section. */
#include "resreq/build.h"

#include "base/text.h"

#include <string.h>

static ScExpr *new_expr(ScParser *p, ScExprKind kind, ScExtent extent)
{
    return SC_MAKE(p->arena, ScExpr, .kind = kind, .location = sc_parser_location(p, extent));
}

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
    ScExpr *type = new_expr(p, SC_EXPR_NAME, dash);
    ScExpr *any = new_expr(p, SC_EXPR_NAME, dash);
    type->text = "type";
    type->builtin = sc_builtin_find(type->text);
    any->text = "any";
    return sc_build_chain(p, type, SC_OP_EQ, dash, any);
}

static const ScExprKind chain_kinds[] = {[SC_OP_OR] = SC_EXPR_OR,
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
                                         [SC_OP_DIVIDE] = SC_EXPR_PRODUCT};

ScExpr *sc_build_chain(ScParser *p, ScExpr *left, ScOp op, ScExtent op_extent, ScExpr *right)
{
    ScExpr *chain = left;
    if (left->kind != chain_kinds[op] || left->parenthesised) {
        chain = new_expr(p, chain_kinds[op], left->location.extent);
        add_link(p, chain, op, op_extent, left);
    }
    add_link(p, chain, op, op_extent, right);
    return chain;
}

ScExpr *sc_build_signed(ScParser *p, ScExtent signs, ScExpr *operand)
{
    ScExpr *expr =
        new_expr(p, SC_EXPR_SIGNED, (ScExtent){signs.start, operand->location.extent.end});
    expr->text =
        sc_list_join(p->arena, sc_text_split(p->arena, sc_parser_text(p, signs), SC_BLANKS), "");
    expr->operand = operand;
    return expr;
}

ScExpr *sc_build_number(ScParser *p, ScExtent extent)
{
    ScExpr *expr = new_expr(p, SC_EXPR_NUMBER, extent);
    expr->amount = sc_parser_quantity(p, extent)->amount;
    return expr;
}

ScExpr *sc_build_string(ScParser *p, ScExtent extent)
{
    ScExpr *expr = new_expr(p, SC_EXPR_STRING, extent);
    expr->text = sc_parser_text(p, (ScExtent){extent.start + 1, extent.end - 1});
    if (!*expr->text)
        sc_parser_error(p, SC_CODE_EMPTY_VALUE, extent, "the value in quotes is empty");
    return expr;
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
    ScExpr *expr = new_expr(p, SC_EXPR_NAME, extent);
    expr->text = sc_parser_text(p, extent);
    expr->builtin = sc_builtin_find(expr->text);
    return expr;
}

ScExpr *sc_build_call(ScParser *p, ScExtent function, ScExtent argument, ScExtent extent)
{
    static const char *const functions[] = {"defined", NULL};
    sc_parser_keyword(p, function, functions, "function");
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
