#include "result/rests_on.h"

#include "result/certain.h"
#include "result/wording.h"

ScList sc_rests_on(ScArena *arena, const ScResult *result, const ScGrounds *grounds,
                   ScVerdict effect)
{
    ScList list = {0};
    SC_EACH_RULE (rule, grounds->rules) {
        const ScRuleSpec *spec = &sc_rules[rule];
        gboolean holds = sc_rule_holds(grounds, rule, effect);
        SC_ADD(arena, &list, ScBasis, "rule", spec->name, spec->text,
               sc_evidence_names[spec->evidence], spec->source, spec->other, -1,
               holds && !sc_rule_is_proven(rule), holds);
    }
    SC_EACH (const ScFact, fact, grounds->facts)
        SC_ADD(arena, &list, ScBasis, "fact", fact->name,
               sc_wording(arena, result->vocabulary, fact->description), .source = fact->name,
               .age = fact->age, .holds = !fact->flaw);
    ScList assumed = {0};
    SC_EACH (const ScFact, fact, grounds->facts) {
        if (fact->flaw)
            sc_statements_add(arena, &assumed, fact->flaw);
    }
    SC_EACH (const ScStatement, doubt, grounds->doubts)
        sc_statements_add(arena, &assumed, doubt);
    SC_EACH (const ScStatement, doubt, assumed)
        SC_ADD(arena, &list, ScBasis, "assumption",
               .text = sc_wording(arena, result->vocabulary, doubt), .age = -1);
    return list;
}
