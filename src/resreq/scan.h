/* The scanner's actions: the tokens whose meaning depends on what came before. */
#pragma once

#include "resreq/parser.h"

/* Runs the scanner and the grammar over `length` bytes from `p->offset`. It is in resreq.l. */
void sc_scan_and_parse(ScParser *p, gsize length);

/* Makes the next `length` bytes the current match. sc_scan_back undoes that. */
ScExtent sc_scan_advance(ScParser *p, gsize length);
void sc_scan_back(ScParser *p);
/* Records a token. TRUE if the next is a value in which "-" and "." are letters. */
gboolean sc_scan_note(ScParser *p, int token);
/* Whether the scanner is in a section other than select. */
gboolean sc_scan_in_items(const ScParser *p);

/* Each returns the token for the current match. */
int sc_scan_heading(ScParser *p);
int sc_scan_bracket(ScParser *p, char bracket);
int sc_scan_count(ScParser *p);
int sc_scan_angle(ScParser *p, char angle);
int sc_scan_shorthand(ScParser *p, char mark);

/* Whether the current ";" is at the end of the string, and so can be ignored with a warning. */
gboolean sc_scan_closing_semicolon(ScParser *p);
/* Whether this comma ends a list. If so, it is reported and is to be skipped. */
gboolean sc_scan_trailing_comma(ScParser *p);
