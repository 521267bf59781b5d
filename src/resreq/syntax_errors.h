/* Explains a syntax error in a -R string, and offers a fix for the common mistakes. */
#pragma once

#include "resreq/parser.h"

/* Reports what is wrong at `p->token`. `expected` names the tokens that are allowed there. */
void sc_explain_syntax_error(ScParser *p, const char *const *expected);
