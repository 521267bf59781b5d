/* Lines of a script that hold bsub's options where bsub does not look for them. */
#pragma once

#include "request/request.h"

/* Returns the first "#BSUB -" in the `length` bytes at `text` that is not disabled as "##BSUB", or
 * NULL. */
const char *sc_find_directive(const char *text, gsize length);

/* Whether `script` has a directive that is quoted or is in the middle of a line. */
gboolean sc_script_hides_directives(const char *script);

/* Warns of such directives, and of calls of bsub, in the script `text`, which is called `name`. If
 * the request has no options apart from those, its size is not known. */
void sc_warn_of_misplaced_options(ScRequest *request, const char *text, const char *name);
