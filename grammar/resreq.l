/* Tokens of a resource requirement string. Text outside any section is read like select. */

%top{
#include "resreq.tab.h"
#include "resreq/scan.h"
}

%option reentrant bison-bridge bison-locations prefix="sc_rq_" extra-type="ScParser *"
%option nodefault noyywrap noinput nounput never-interactive 8bit warn
%option full ecs

%{
#define YYSTYPE SC_RQ_STYPE
#define YYLTYPE SC_RQ_LTYPE
#define YY_DECL static int next_token(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, void *yyscanner)
#define YY_USER_ACTION *yylloc = sc_scan_advance(yyextra, (gsize)yyleng);
#define SECTION_STATE (sc_scan_in_items(yyextra) ? ITEMS : INITIAL)
/* Every byte has a rule, so only a lack of memory is fatal. GLib aborts on that too. */
#define YY_FATAL_ERROR(message) g_error("%s", message)
%}

%x ITEMS VALUE

BLANK     [ \t\r\n\f\v]
NAME      [A-Za-z_][A-Za-z0-9_]*
DIGITS    ([0-9]+(\.[0-9]*)?|\.[0-9]+)
HEADING   {NAME}{BLANK}*"["

%%

<*>{BLANK}+                       { }

<INITIAL,ITEMS>{
    {HEADING}                     { return sc_scan_heading(yyextra); }
    {DIGITS}[A-Za-z0-9_]*         { return TOK_NUMBER; }
    {DIGITS}e[-+][0-9]+           { return TOK_NUMBER; }
    "||"                          { return TOK_OR; }
    "&&"                          { return TOK_AND; }
    "=="                          { return TOK_EQ; }
    "!="                          { return TOK_NE; }
    "<="                          { return TOK_LE; }
    ">="                          { return TOK_GE; }
    [(){}\]]                      { return sc_scan_bracket(yyextra, yytext[0]); }
    [-+*/=!@|]                    { return yytext[0]; }
}

<*>'[^']*'|\"[^"]*\"              { return TOK_STRING; }

<INITIAL>{
    {DIGITS}{BLANK}*"*"{BLANK}*[{<] { return sc_scan_count(yyextra); }
    "&&"/{BLANK}*{HEADING}        { return yyextra->inside == SC_SECTIONS ? TOK_SECTION_AND : TOK_AND; }
    "||"/{BLANK}*{HEADING}        { return yyextra->inside == SC_SECTIONS ? TOK_SECTION_OR : TOK_OR; }
    {NAME}                        { return TOK_NAME; }
    {NAME}(\.[A-Za-z0-9_]+)+      { return TOK_WORD; }
    [<>]                          { return sc_scan_angle(yyextra, yytext[0]); }
    [:,]                          { return sc_scan_shorthand(yyextra, yytext[0]); }
    ";"                           { if (!sc_scan_closing_semicolon(yyextra)) return TOK_STRAY; }
}

<ITEMS>{
    {NAME}([-.][A-Za-z0-9_]+)*    { return TOK_NAME; }
    [:<>]                         { return yytext[0]; }
    ","                           { if (!sc_scan_trailing_comma(yyextra)) return ','; }
}

    /* After "hname==", "gmodel=" and their like, where punctuation does not end the value. */
<VALUE>{
    [A-Za-z0-9_][-A-Za-z0-9_.#/]* { return TOK_WORD; }
    .                             { sc_scan_back(yyextra); yyless(0); BEGIN(SECTION_STATE); }
}

<INITIAL,ITEMS>[\xC0-\xFF][\x80-\xBF]*|. { return TOK_STRAY; }

<*><<EOF>>                        { *yylloc = sc_scan_advance(yyextra, 0); return TOK_YYEOF; }

%%

int sc_rq_lex(YYSTYPE *value, YYLTYPE *extent, void *yyscanner)
{
    struct yyguts_t *yyg = yyscanner;
    int token = next_token(value, extent, yyscanner);
    BEGIN(sc_scan_note(yyextra, token) ? VALUE : SECTION_STATE);
    return token;
}

void sc_scan_and_parse(ScParser *p, gsize length)
{
    yyscan_t scanner = NULL;
    if (yylex_init_extra(p, &scanner) != 0)
        g_error("out of memory");
    yy_scan_bytes(p->source->text + p->offset, (int)length, scanner);
    sc_rq_parse(scanner, p);
    yylex_destroy(scanner);
}
