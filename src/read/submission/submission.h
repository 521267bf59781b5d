/* A whole submission: bsub's arguments, the files they name, the script and the environment. */
#ifndef SC_READ_SUBMISSION_SUBMISSION_H
#define SC_READ_SUBMISSION_SUBMISSION_H

#include "base/file.h"
#include "request/request.h"

/* Supplies the script of a submission that names no command, or declines by leaving `script->text`
 * NULL. `request` has the options read so far. `command` is NULL, "-", or a command, in which case
 * no script is used and the callback may only warn. */
typedef gboolean ScScriptSupplier(ScRequest *request, const char *command, ScFileText *script,
                                  void *data, GError **error);

typedef struct {
    const char *const *environment;  /* or NULL */
    gboolean parses_scripts;         /* LSB_BSUB_PARSE_SCRIPT is known to be on */
    gboolean named_bsub;             /* so nothing is taken for another scheduler's request */
    ScScriptSupplier *supply_script; /* or NULL */
    void *data;
} ScSubmission;

/* Each returns a settled request, or NULL if a file is unreadable or input is past a limit. */

/* `arguments` end in NULL. They are those after the word bsub, or begin with another scheduler's
 * command. */
ScRequest *sc_read_arguments(const char *const *arguments, const ScSubmission *submission,
                             GError **error);
/* One line of a pack. Returns NULL without an error for a blank line or a comment. */
ScRequest *sc_read_pack_line(const char *line, const char *file, gint64 number,
                             const ScSubmission *submission, GError **error);

#endif
