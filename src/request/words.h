/* bsub's options from a list of words (ScSource), on a command line or in directives. */
#pragma once

#include "request/request.h"

/* Adds the options at the start of `words`, and returns the index of the first word that belongs to
 * none. Reading stops for good, and returns the length, at an option that bsub does not have. */
guint sc_words_read_options(ScRequest *request, ScList words, ScOrigin origin);

/* Warns if the word at `index`, which bsub takes as the command, looks like a mistake. */
void sc_words_check_command(ScRequest *request, ScList words, guint index);
/* Warns if a word of the command's arguments, from `index`, was probably meant as an option. */
void sc_words_check_arguments(ScRequest *request, ScList words, guint index, gboolean after_script);
/* Warns that the word at `index` ends a script's options, and of what is lost after it. */
void sc_words_report_stray(ScRequest *request, ScList words, guint index);

/* Splits one line as a POSIX shell would, expanding nothing. An unclosed quote is an error. */
ScList sc_words_split(ScRequest *request, const ScSource *line);

/* Diagnostics that bsub has in common with the other schedulers' commands. */
void sc_report_missing_value(ScRequest *request, const ScSource *option);
void sc_warn_of_script_argument(ScRequest *request, const ScSource *word);
void sc_warn_not_evaluated(ScRequest *request, const ScSource *value, const char *option);
