/* Writes what bsub, bmod or bswitch printed when it refused, and what to do about it. */
#pragma once

#include "report/page.h"
#include "result/result.h"

/* Writes nothing unless the result is about a refusal. */
void sc_report_refusal(ScPage *page, const ScResult *result);
/* The advice as whole sentences (strings), with capital letters and full stops. */
ScList sc_refusal_advice(ScArena *arena, const ScResult *result);
