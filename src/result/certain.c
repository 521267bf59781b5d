#include "result/certain.h"

gboolean sc_rule_holds(const ScGrounds *grounds, ScRule rule, ScVerdict effect)
{
    return sc_rule_is_proven(rule) || sc_rules_have(grounds->tested, rule) ||
           (sc_rules[rule].other_is_stricter && sc_verdict_blocks(effect));
}

static gboolean grounds_hold(const ScGrounds *grounds, ScVerdict effect)
{
    SC_EACH_RULE (rule, grounds->rules) {
        if (!sc_rule_holds(grounds, rule, effect))
            return FALSE;
    }
    SC_EACH (const ScFact, fact, grounds->facts) {
        if (fact->flaw)
            return FALSE;
    }
    return !grounds->doubts.length;
}

/* A reason that has recorded no rule is not certain. */
gboolean sc_reason_is_certain(const ScReason *reason)
{
    return sc_rules_next(reason->grounds.rules, SC_RULE_NONE) &&
           grounds_hold(&reason->grounds, reason->effect);
}

/* Alternative 0 stands for the reasons that hold for the whole job. */
static gboolean has_certain_reason(const ScResult *result, guint alternative)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->alternative == alternative && reason->effect == result->verdict &&
            sc_reason_is_certain(reason))
            return TRUE;
    }
    return FALSE;
}

gboolean sc_result_is_certain(const ScResult *result)
{
    if (result->confirmed)
        return TRUE;
    if (result->doubts.length || result->caveats.length || result->verdict == SC_UNCHECKED)
        return FALSE;
    if (!result->reasons.length)
        return !result->assumptions.length && grounds_hold(&result->grounds, result->verdict);
    guint proved = 0;
    SC_EACH (const ScPlan, plan, result->plans)
        proved += has_certain_reason(result, plan->number) ? 1 : 0;
    /* To stop a job, every alternative must fail. For a wait, one alternative is enough. */
    return has_certain_reason(result, 0) ||
           (proved > 0 && (proved == result->plans.length || !sc_verdict_blocks(result->verdict)));
}

static void add_statements(ScArena *arena, ScList *list, const ScGrounds *grounds, ScVerdict effect)
{
    SC_EACH_RULE (rule, grounds->rules) {
        if (!sc_rule_holds(grounds, rule, effect))
            sc_statements_add(arena, list, sc_rule_statement(arena, rule));
    }
    SC_EACH (const ScFact, fact, grounds->facts) {
        if (fact->flaw)
            sc_statements_add(arena, list, fact->flaw);
    }
    SC_EACH (const ScStatement, doubt, grounds->doubts)
        sc_statements_add(arena, list, doubt);
}

void sc_result_list_assumptions(ScResult *result)
{
    if (sc_result_is_certain(result))
        return;
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->effect == result->verdict)
            add_statements(result->arena, &result->assumptions, &reason->grounds, reason->effect);
    }
    if (!result->reasons.length)
        add_statements(result->arena, &result->assumptions, &result->grounds, result->verdict);
}
