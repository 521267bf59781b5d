/* The bsub command that a user typed, with a fix applied to it. */
#pragma once

#include "base/arena.h"

/* Returns the whole command as pieces of shell text, with `options` (bsub's words) in place of the
 * options in `typed`, which is what followed "bsub". All that stays is kept as it was typed, so
 * variables, quotes and redirections still work. The list is empty if `typed` cannot be read. */
ScList sc_bsub_line(ScArena *arena, const char *typed, ScList options);
