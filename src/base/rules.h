/* The rules of LSF that slotcalc applies, each with the evidence for it. rules.def is their table.
 * Code that applies a rule records that, and a verdict is certain only if its rules are. */
#pragma once

#include <glib.h>

typedef enum {
    SC_LOGICAL,      /* it follows from what the words mean */
    SC_DOCUMENTED,   /* in IBM's manuals */
    SC_SEEN,         /* in the output of IBM LSF */
    SC_OBSERVED,     /* on a running Slurm or Grid Engine, for a rule of that scheduler */
    SC_ASSUMED,      /* the likeliest value of a setting or a fact that is not known */
    SC_PEER,         /* seen only in volclava or OpenLava, two open descendants of LSF */
    SC_RECALLED,     /* remembered from the manuals, but not confirmed */
    SC_UNDOCUMENTED, /* the manuals are silent or disagree */
} ScEvidence;

typedef enum {
    SC_RULE_NONE,
#define SC_RULE(constant, ...) SC_RULE_##constant,
#include "base/rules.def"
#undef SC_RULE
    SC_RULES
} ScRule;

typedef struct {
    const char *name;
    const char *text;
    const char *source;
    const char *other; /* what may be true instead; NULL for a rule that is proven */
    ScEvidence evidence;
    guint other_readings;       /* how many other readings slotcalc can evaluate */
    gboolean other_is_stricter; /* no other reading lets a job run that this one stops */
    gboolean peer_differs;      /* volclava or OpenLava was seen to break it */
} ScRuleSpec;

extern const ScRuleSpec sc_rules[SC_RULES];
extern const char *const sc_evidence_names[];
gboolean sc_rule_is_proven(ScRule rule);

/* All zero is the empty set. */
typedef struct {
    guint64 bits[(SC_RULES + 63) / 64];
} ScRuleSet;

void sc_rules_add(ScRuleSet *set, ScRule rule);
void sc_rules_unite(ScRuleSet *set, ScRuleSet other);
gboolean sc_rules_have(ScRuleSet set, ScRule rule);
/* The first rule of the set after `rule`, or SC_RULE_NONE. */
ScRule sc_rules_next(ScRuleSet set, ScRule rule);

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define SC_EACH_RULE(rule, set)                                                                    \
    for (ScRule rule = sc_rules_next(set, SC_RULE_NONE); rule; (rule) = sc_rules_next(set, rule))
// NOLINTEND(bugprone-macro-parentheses)
