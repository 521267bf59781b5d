/* Reads the value of "when" or "require" in a site rule. */
#pragma once

#include "cluster/site_rules.h"

/* Sets `condition->expr` from `condition->text`. Returns what is wrong with the text, or NULL. */
const char *sc_read_rule_condition(ScArena *arena, ScRuleCondition *condition);
