#include "eval/certainty/keywords.h"

void sc_doubt_skipped_keywords(G_GNUC_UNUSED ScEvaluation *eval)
{
}
