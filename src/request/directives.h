/* #BSUB lines, read as bsub reads them from a job script. */
#pragma once

#include "request/request.h"

/* Whether `script` has a line that is, or was meant as, a directive. With `only_valid`, only a
 * #BSUB line that bsub reads counts. */
gboolean sc_directives_present(const char *script, gboolean only_valid);

/* Diagnostics about how the script `name` was saved. They serve every scheduler. */
void sc_warn_of_utf16(ScRequest *request, const char *command, const char *name);
void sc_note_carriage_returns(ScRequest *request, const char *name);

/* Adds the options of the script `text`, which is called `name` in messages. Both are copied as
 * needed. FALSE if the directives are past one of slotcalc's limits. */
gboolean sc_directives_read(ScRequest *request, const char *text, const char *name, GError **error);
