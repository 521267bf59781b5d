/* The texts that `why` reads: files, standard input, or what bjobs prints now. Each is read twice,
 * first for the cluster output that may follow its jobs, so what cannot be read again is spooled.
 */
#ifndef SC_CLI_WHY_INPUT_H
#define SC_CLI_WHY_INPUT_H

#include "load/readers.h"

typedef struct {
    ScArena *arena;
    ScList texts;
    const char *name; /* of the first, for messages */
    gboolean live;    /* bjobs was asked */
} ScWhyInput;

/* `words` ends in NULL; with none, `listing` is the bjobs command to run. */
gboolean sc_why_input_open(ScWhyInput *input, char **words, const char *const *listing,
                           GError **error);
/* `path` must be a regular file. */
void sc_why_input_add_file(ScWhyInput *input, const char *path);
/* As sc_read_jobs, over all the texts. */
gint64 sc_why_input_read(const ScWhyInput *input, ScJobVisitor *visit, void *data, GString *rest,
                         GError **error);

#endif
