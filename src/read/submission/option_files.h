/* Reads the files that bsub's options name. An unreadable file is a failure; wrong content is a
 * diagnostic. */
#pragma once

#include "request/request.h"

/* bsub -json. Sets `*command` to the file's command, if it has one. */
gboolean sc_read_json_options(ScRequest *request, const char *path, const char **command,
                              GError **error);
/* bsub -hostfile. */
gboolean sc_read_hostfile(ScRequest *request, const ScSource *path, GError **error);
