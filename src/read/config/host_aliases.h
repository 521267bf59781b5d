/* Reads LSF's own hosts file, which gives hosts further names. */
#pragma once

#include "cluster/records.h"

/* `path` and `text` must live in the arena of `records`. The text is cut up. */
void sc_config_read_host_aliases(ScRecords *records, const char *path, char *text);
