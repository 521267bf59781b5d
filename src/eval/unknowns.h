/* What a job that fits was given the benefit of the doubt on. */
#ifndef SC_EVAL_UNKNOWNS_H
#define SC_EVAL_UNKNOWNS_H

#include "eval/board.h"

/* Adds to the result's `not_checked`. */
void sc_note_unknowns(const ScBoard *board);

#endif
