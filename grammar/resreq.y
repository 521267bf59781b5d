/* LSF's resource requirement language; slotcalc-resreq(7) describes it.
 *
 * Keywords inside a section arrive as plain names and braces nest freely: the builders decide what
 * is allowed, since they can say why it is not. A token has no value, only a location in the text.
 * The parser's arena owns every node, so nothing needs a destructor. */

%require "3.6"
%expect 0
%define api.prefix {sc_rq_}
%define api.pure full
%define api.token.prefix {TOK_}
%define api.value.type union
%define api.location.type {ScExtent}
%define parse.error custom
/* This makes the list of expected tokens in a syntax error exact. */
%define lr.type canonical-lr
%define lr.default-reduction consistent
%locations
%param {void *scanner}
%parse-param {ScParser *p}

%code requires {
#include "resreq/build.h"
}

%code provides {
int sc_rq_lex(SC_RQ_STYPE *value, SC_RQ_LTYPE *extent, void *scanner);
}

%code {
#include "resreq/syntax_errors.h"

#define YYLLOC_DEFAULT(current, rhs, n)                                                            \
    ((current).start = (n) ? YYRHSLOC(rhs, 1).start : YYRHSLOC(rhs, 0).end,                        \
     (current).end = YYRHSLOC(rhs, n).end)

static void sc_rq_error(ScExtent *extent, void *scanner, ScParser *p, const char *message);
}

%token NAME "a name" NUMBER "a number" STRING "a quoted string" WORD "a word"
%token SELECT "select[" ORDER "order[" RUSAGE "rusage[" SPAN "span[" SAME "same["
%token CU "cu[" AFFINITY "affinity["
%token COUNT "a count with *{"
%token OR "||" AND "&&" EQ "==" NE "!=" LE "<=" GE ">="
%token SECTION_AND "&& before a section" SECTION_OR "|| before a section"
%token STRAY "a stray character"

%left OR
%left AND
%left EQ '=' NE
%left '<' LE '>' GE
%left '+' '-'
%left '*' '/'

%type <ScBlock *> body alternatives terms term block
%type <ScSimple *> simple lead sections section
%type <ScExpr *> condition expr primary
%type <ScOp> equality_op relation_op sum_op product_op
%type <ScList> numbers amounts
%type <ScExtent> method repeat scope_list

%%

request
    : body                                    { sc_build_request(p, $1); }
    ;

body
    : simple                                  { $$ = sc_build_leaf(p, $1, @1); }
    | alternatives
    ;

alternatives
    : terms
    | alternatives OR terms                   { $$ = sc_build_join(p, SC_BLOCK_EITHER, $1, $3); }
    ;

terms
    : term
    | terms '+' term                          { $$ = sc_build_join(p, SC_BLOCK_SUM, $1, $3); }
    ;

term
    : block sections                          { $$ = sc_build_trailer(p, $1, $2, @2, (ScExtent){0}); }
    | block sections '@' number               { $$ = sc_build_trailer(p, $1, $2, @2, @4); }
    ;

block
    : '{' body '}'                            { $$ = sc_build_braces(p, NULL, $2, @$); }
    | COUNT body '}'                          { $$ = sc_build_braces(p, &@1, $2, @$); }
    ;

simple
    : lead sections                           { $$ = sc_build_lead(p, $1, $2); }
    ;

lead
    : %empty                                  { $$ = NULL; }
    | condition                               { $$ = sc_build_bare_select(p, $1, @1); }
    ;

sections
    : %empty                                  { $$ = NULL; }
    | sections section                        { $$ = sc_build_append(p, $1, $2); }
    | sections SECTION_AND section            { $$ = sc_build_append_and(p, $1, @2, $3); }
    | sections SECTION_OR section             { $$ = sc_build_append_or(p, $1, @2, $3); }
    ;

section
    : SELECT select ']'                       { $$ = sc_build_section(p, SC_SELECT, @$); }
    | ORDER order ']'                         { $$ = sc_build_section(p, SC_ORDER, @$); }
    | RUSAGE rusage ']'                       { $$ = sc_build_section(p, SC_RUSAGE, @$); }
    | SPAN span ']'                           { $$ = sc_build_section(p, SC_SPAN, @$); }
    | SAME same ']'                           { $$ = sc_build_section(p, SC_SAME, @$); }
    | CU cu ']'                               { $$ = sc_build_section(p, SC_CU, @$); }
    | AFFINITY affinity ']'                   { $$ = sc_build_section(p, SC_AFFINITY, @$); }
    ;

list_end
    : %empty
    | ':'                                     { sc_build_trailing_colon(p, @1); }
    ;

/* Where a whole number belongs. The builders refuse a sign, a fraction or a suffix by name. */
number
    : NUMBER
    | '-' NUMBER
    ;

/* select */

select
    : %empty
    | condition                               { sc_build_select(p, $1); }
    ;

condition
    : expr
    | '-'                                     { $$ = sc_build_any_host(p, @1); }
    ;

expr
    : primary
    | signs primary                           { $$ = sc_build_signed(p, @1, $2); }
    | expr OR expr                            { $$ = sc_build_chain(p, $1, SC_OP_OR, @2, $3); }
    | expr AND expr                           { $$ = sc_build_chain(p, $1, SC_OP_AND, @2, $3); }
    | expr equality_op expr %prec EQ          { $$ = sc_build_chain(p, $1, $2, @2, $3); }
    | expr relation_op expr %prec LE          { $$ = sc_build_chain(p, $1, $2, @2, $3); }
    | expr sum_op expr %prec '+'              { $$ = sc_build_chain(p, $1, $2, @2, $3); }
    | expr product_op expr %prec '*'          { $$ = sc_build_chain(p, $1, $2, @2, $3); }
    ;

/* Left-recursive, so that no run of signs can fill the stack. */
signs
    : '!' | '-' | signs '!' | signs '-'
    ;

primary
    : NUMBER                                  { $$ = sc_build_number(p, @1); }
    | STRING                                  { $$ = sc_build_string(p, @1); }
    | WORD                                    { $$ = sc_build_word(p, @1); }
    | NAME                                    { $$ = sc_build_name(p, @1); }
    | NAME '(' NAME ')'                       { $$ = sc_build_call(p, @1, @3, @$); }
    | '(' expr ')'                            { $$ = sc_build_parentheses($2, @$); }
    ;

equality_op
    : EQ                                      { $$ = SC_OP_EQ; }
    | '='                                     { $$ = SC_OP_EQ; }
    | NE                                      { $$ = SC_OP_NE; }
    ;

relation_op
    : '<'                                     { $$ = SC_OP_LT; }
    | LE                                      { $$ = SC_OP_LE; }
    | '>'                                     { $$ = SC_OP_GT; }
    | GE                                      { $$ = SC_OP_GE; }
    ;

sum_op
    : '+'                                     { $$ = SC_OP_ADD; }
    | '-'                                     { $$ = SC_OP_SUBTRACT; }
    ;

product_op
    : '*'                                     { $$ = SC_OP_MULTIPLY; }
    | '/'                                     { $$ = SC_OP_DIVIDE; }
    ;

/* order and same */

order
    : %empty
    | order_keys list_end
    ;

order_keys
    : order_key
    | order_keys ':' order_key
    ;

order_key
    : NAME                                    { sc_build_order_key(p, NULL, @1); }
    | signs NAME                              { sc_build_order_key(p, &@1, @2); }
    ;

same
    : %empty
    | same_names list_end
    ;

same_names
    : NAME                                    { sc_build_same(p, @1); }
    | same_names ':' NAME                     { sc_build_same(p, @3); }
    ;

/* rusage */

rusage
    : %empty
    | choices
    ;

choices
    : choice
    | choices OR choice
    ;

choice
    : groups                                  { sc_build_choice_end(p); }
    ;

groups
    : group
    | groups ',' group
    ;

group
    : uses list_end                           { sc_build_group_end(p); }
    ;

uses
    : use
    | uses ':' use
    ;

use
    : NAME                                    { sc_build_use(p, @1, (ScList){0}, NULL); }
    | NAME '=' amounts method                 { sc_build_use(p, @1, $3, &$4); }
    | NAME '=' WORD                           { sc_build_gpu_word(p, @1, @3); }
    ;

amounts
    : number                                  { $$ = sc_build_extents(p, (ScList){0}, @1); }
    | '(' numbers ')'                         { $$ = $2; }
    ;

numbers
    : number                                  { $$ = sc_build_extents(p, (ScList){0}, @1); }
    | numbers number                          { $$ = sc_build_extents(p, $1, @2); }
    ;

method
    : %empty                                  { $$ = @$; }
    | '/' NAME                                { $$ = @2; }
    ;

/* span */

span
    : %empty
    | span_items list_end
    ;

span_items
    : span_item
    | span_items ':' span_item
    ;

span_item
    : NAME                                    { sc_build_span_item(p, @1, NULL); }
    | NAME '=' number                         { sc_build_span_item(p, @1, &@3); }
    | NAME '=' tiles                          { sc_build_span_tiles(p, @1, @3); }
    ;

tiles
    : '!'                                     { sc_build_tile_by_host(p, @1); }
    | STRING                                  { sc_build_tile_by_host(p, @1); }
    | tile
    | tiles ',' tile
    ;

tile
    : NAME ':' number                         { sc_build_tile(p, @1, @3); }
    ;

/* cu */

cu
    : %empty
    | cu_items list_end
    ;

cu_items
    : cu_item
    | cu_items ':' cu_item
    ;

cu_item
    : NAME                                    { sc_build_cu_item(p, @1, NULL); }
    | NAME '=' NAME                           { sc_build_cu_item(p, @1, &@3); }
    | NAME '=' number                         { sc_build_cu_item(p, @1, &@3); }
    ;

/* affinity */

affinity
    : %empty
    | affinity_items list_end
    ;

affinity_items
    : affinity_item
    | affinity_items ':' affinity_item
    ;

affinity_item
    : NAME repeat                             { sc_build_unit(p, @1, NULL, $2); }
    | NAME '(' number unit_options ')' repeat { sc_build_unit(p, @1, &@3, $6); }
    | NAME '=' NAME                           { sc_build_binding(p, @1, @3); }
    | NAME '=' NAME '(' NAME '=' number ')'   { sc_build_pack(p, @1, @3, @5, @7); }
    ;

repeat
    : %empty                                  { $$ = @$; }
    | '*' number                              { $$ = @2; }
    ;

unit_options
    : %empty
    | unit_options ',' unit_option
    ;

unit_option
    : NAME '=' NAME                           { sc_build_unit_same(p, @1, @3); }
    | NAME '=' '(' NAME scope_list ')'        { sc_build_unit_exclusive(p, @1, @4, $5); }
    ;

scope_list
    : %empty                                  { $$ = @$; }
    | ',' scopes                              { $$ = @2; }
    ;

scopes
    : NAME                                    { sc_build_scope(p, @1); }
    | scopes '|' NAME                         { sc_build_scope(p, @3); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, ScParser *p)
{
    yysymbol_kind_t kinds[YYNTOKENS];
    const char *expected[YYNTOKENS + 1] = {NULL};
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    (void)scanner;
    for (int i = 0; i < count; i++)
        expected[i] = yysymbol_name(kinds[i]);
    sc_explain_syntax_error(p, expected);
    return 0;
}

/* Only a full stack ends here. */
static void sc_rq_error(ScExtent *extent, void *scanner, ScParser *p, const char *message)
{
    (void)extent, (void)scanner, (void)message;
    sc_parser_too_deep(p);
}
