/* Prints results on standard output, and failures on standard error. */
#pragma once

#include "cli/options.h"

enum { SC_EXIT_TROUBLE = 3 };

/* Says what went wrong on standard error, and returns SC_EXIT_TROUBLE. */
int sc_output_error(const GError *error);
gboolean sc_output_write(const char *text, GError **error);
gboolean sc_output_flush(GError **error);
/* Appends `result` as --json or --print asks, or else as a full report. */
gboolean sc_output_format(GString *out, const ScOptions *options, const ScResult *result,
                          GError **error);
