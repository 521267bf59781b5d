/* The codes that name each kind of reason and diagnostic. codes.def is their table. */
#pragma once

typedef enum {
#define SC_CODE(constant, name) SC_CODE_##constant,
#include "base/codes.def"
#undef SC_CODE
    SC_CODES
} ScCode;

/* The name of each code, such as "limit-slots", and then NULL. */
extern const char *const sc_code_names[SC_CODES + 1];
