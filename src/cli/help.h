/* What slotcalc says about itself: the help of each command, and the lists for completion. */
#pragma once

#include "cli/options.h"

/* The caller frees the text. */
char *sc_help_text(ScMode mode, gboolean of_each);
/* Prints what --list names. Returns the exit status. */
int sc_command_list(ScOptions *options, GError **error);
