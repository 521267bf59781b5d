/* The one place where a statement becomes text. */
#pragma once

#include "result/statement.h"
#include "result/vocabulary.h"

/* NULL if `statement` is NULL. The text may hold the user's own, so escape it before printing. */
const char *sc_wording(ScArena *arena, const ScVocabulary *vocabulary,
                       const ScStatement *statement);
/* The same for a list of statements, giving a list of strings. */
ScList sc_wording_list(ScArena *arena, const ScVocabulary *vocabulary, ScList statements);
/* One figure without its noun, such as "16", "4 GB" or "2 hours". */
const char *sc_figure_text(ScArena *arena, ScCounted counted, double value);
/* "slot", "task", "host" or "job"; NULL for figures that count none of those. */
const char *sc_counted_noun(ScCounted counted);
