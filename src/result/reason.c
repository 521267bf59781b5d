#include "result/reason.h"

#include <math.h>

const char *sc_verdict_name(ScVerdict verdict)
{
    static const char *const names[] = {"fits", "waits", "unchecked", "never", "rejected"};
    return names[verdict];
}

int sc_verdict_exit_status(ScVerdict verdict)
{
    return verdict == SC_REJECTED ? 2 : verdict == SC_NEVER;
}

gboolean sc_verdict_blocks(ScVerdict verdict)
{
    return verdict >= SC_NEVER;
}

ScReason *sc_reason_new(ScArena *arena, ScVerdict effect, ScCode code, const ScStatement *statement)
{
    ScReason reason = {effect, code, statement, .figures = statement->figures};
    if (reason.figures.counted == SC_NO_FIGURES)
        reason.figures.need = reason.figures.have = NAN;
    if (reason.figures.used <= 0)
        reason.figures.used = NAN;
    sc_reason_uses(&reason, sc_code_rules[code]);
    return SC_COPY(arena, ScReason, &reason);
}

void sc_reason_uses(ScReason *reason, ScRule rule)
{
    sc_rules_add(&reason->grounds.rules, rule);
}

void sc_reason_extend(ScReason *reason, ScStatement *outer)
{
    outer->part = reason->statement;
    reason->statement = outer;
}

ScReason *sc_reason_as_wait(ScArena *arena, const ScReason *within)
{
    ScReason *reason = SC_COPY(arena, ScReason, within);
    reason->effect = SC_WAITS;
    sc_reason_extend(reason, SC_SAY(arena, sc_say_starts_when_freed));
    return reason;
}

void sc_reason_doubt(ScArena *arena, ScReason *reason, const ScStatement *assumption)
{
    sc_statements_add(arena, &reason->grounds.doubts, assumption);
}

void sc_grounds_unite(ScArena *arena, ScGrounds *grounds, const ScGrounds *other)
{
    sc_rules_unite(&grounds->rules, other->rules);
    grounds->kinds |= other->kinds;
    grounds->needs_host_list |= other->needs_host_list;
    for (guint i = 0; i < other->doubts.length; i++)
        sc_statements_add(arena, &grounds->doubts, other->doubts.items[i]);
}

ScVerdict sc_reasons_verdict(ScList reasons)
{
    ScVerdict worst = SC_FITS;
    SC_EACH (const ScReason, reason, reasons)
        worst = MAX(worst, reason->effect);
    return worst;
}

gboolean sc_reasons_have(ScList reasons, ScCode code)
{
    SC_EACH (const ScReason, reason, reasons) {
        if (reason->code == code)
            return TRUE;
    }
    return FALSE;
}
