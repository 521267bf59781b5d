#include "eval/certainty/facts.h"

void sc_record_facts(G_GNUC_UNUSED ScEvaluation *eval)
{
}
