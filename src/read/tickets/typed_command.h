/* Tells a bsub command from a sentence that only mentions bsub, and finds where the command ends.
 */
#pragma once

#include <glib.h>

/* Returns the arguments of the first bsub command in `line`, or NULL. Free them with g_free.
 * `at_prompt` is the part of the line that was typed at a prompt, or NULL. */
char *sc_typed_arguments(const char *line, const char *at_prompt);
/* Returns the end of the options with which `text` begins. Sets `*lacks_value` if the last of them
 * needs a value that is not there. */
const char *sc_typed_options_end(const char *text, gboolean *lacks_value);
/* Whether the text begins with an option of bsub, and not with a word such as "-bash:". */
gboolean sc_typed_is_option(const char *text);
