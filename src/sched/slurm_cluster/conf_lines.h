/* The syntax of slurm.conf: comments, continued lines, Include, and KEY=VALUE pairs. */
#pragma once

#include "cluster/records.h"

/* Returns an ScRecord for each line of `text` and of the files that it includes. They are not added
 * to `records`, but the read errors are. `*is_whole` is cleared if a line or a file is left out. */
ScList sc_slurm_conf_lines(ScRecords *records, const char *path, const char *text,
                           gboolean *is_whole);
