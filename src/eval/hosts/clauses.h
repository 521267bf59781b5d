/* Tests hosts against the conditions that a select joins with &&. A select may list thousands of
 * host names, so comparisons with the names of other hosts are passed over quickly. */
#pragma once

#include "eval/evaluation.h"

typedef struct ScClauses ScClauses;

/* `clauses` is a list of ScExpr. */
const ScClauses *sc_clauses_new(ScArena *arena, ScList clauses);
/* The index of the first clause that the host cannot meet, or -1. `name` is NULL if not known. */
int sc_first_clause_failed(ScEvaluation *eval, const ScClauses *clauses, const ScHostSpec *spec,
                           const char *name);
