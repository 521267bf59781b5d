#include "base/codes.h"

const char *const sc_code_names[SC_CODES + 1] = {
#define SC_CODE(constant, name) name,
#include "base/codes.def"
#undef SC_CODE
};
