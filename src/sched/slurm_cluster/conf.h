/* Reads slurm.conf, into records like those of scontrol's output. */
#pragma once

#include "cluster/records.h"

/* Whether the name of the file says that it is a slurm.conf. */
gboolean sc_slurm_conf_is_named(const char *path);
/* Whether the text looks like one. */
gboolean sc_slurm_conf_recognise(const char *text);
/* `text` is that of the file `path`. What cannot be read becomes a read error. */
void sc_read_slurm_conf(ScRecords *records, const char *path, const char *text);
/* For a file of command output: reports the first line of slurm.conf in it, since none is read. */
void sc_slurm_conf_report_stray(ScRecords *records, const char *file, const char *text);
