#include "base/rules.h"

const ScRuleSpec sc_rules[SC_RULES] = {
#define SC_RULE(constant, key, proof, ...)                                                         \
    [SC_RULE_##constant] = {.evidence = (proof), .name = (key), __VA_ARGS__},
#include "base/rules.def"
#undef SC_RULE
};

const char *const sc_evidence_names[] = {"logical", "documented",       "seen",     "observed",
                                         "assumed", "seen in volclava", "recalled", "open"};

gboolean sc_rule_is_proven(ScRule rule)
{
    return rule != SC_RULE_NONE && sc_rules[rule].evidence <= SC_OBSERVED;
}

void sc_rules_add(ScRuleSet *set, ScRule rule)
{
    set->bits[rule / 64] |= G_GUINT64_CONSTANT(1) << rule % 64;
}

void sc_rules_unite(ScRuleSet *set, ScRuleSet other)
{
    for (gsize i = 0; i < G_N_ELEMENTS(set->bits); i++)
        set->bits[i] |= other.bits[i];
}

gboolean sc_rules_have(ScRuleSet set, ScRule rule)
{
    return (set.bits[rule / 64] >> rule % 64 & 1) != 0;
}

ScRule sc_rules_next(ScRuleSet set, ScRule rule)
{
    while (++rule < SC_RULES) {
        if (sc_rules_have(set, rule))
            return rule;
    }
    return SC_RULE_NONE;
}
