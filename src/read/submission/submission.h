/* What a submission has besides its arguments: an environment and a source for its script. */
#pragma once

#include "base/file.h"
#include "request/request.h"

/* Supplies the script of a submission that names no command, or declines by leaving `script->text`
 * NULL. `request` has the options read so far. `command` is NULL, "-", or a command, in which case
 * no script is used and the callback may only warn. */
typedef gboolean ScScriptSupplier(ScRequest *request, const char *command, ScFileText *script,
                                  void *data, GError **error);

typedef struct {
    const char *const *environment;  /* or NULL */
    gboolean named_bsub;             /* the user wrote bsub, so the request is for LSF */
    ScScriptSupplier *supply_script; /* or NULL */
    void *data;
} ScSubmission;
