#include "base/codes.h"

const char *const sc_code_names[SC_CODES + 1] = {
#define SC_CODE(constant, name, rule) name,
#include "base/codes.def"
#undef SC_CODE
};

const ScRule sc_code_rules[SC_CODES] = {
#define SC_CODE(constant, name, rule) SC_RULE_##rule,
#include "base/codes.def"
#undef SC_CODE
};
