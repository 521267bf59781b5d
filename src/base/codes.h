/* The codes that name each kind of reason and diagnostic. codes.def is their table. */
#pragma once

#include "base/rules.h"

typedef enum {
#define SC_CODE(constant, name, rule) SC_CODE_##constant,
#include "base/codes.def"
#undef SC_CODE
    SC_CODES
} ScCode;

/* The name of each code, such as "limit-slots", and then NULL. */
extern const char *const sc_code_names[SC_CODES + 1];
/* The main rule that a reason with each code rests on. */
extern const ScRule sc_code_rules[SC_CODES];
