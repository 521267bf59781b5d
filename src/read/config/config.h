/* Reads LSF's configuration files into records. A line that cannot be understood is added to the
 * records' read errors, and does not make the call fail. */
#pragma once

#include "cluster/records.h"

/* Whether `path` is named like one of LSF's configuration files (lsb.queues, lsf.cluster.NAME,
 * ...). */
gboolean sc_config_is_named(const char *path);
/* Whether `text` has Begin/End sections of LSF's configuration. */
gboolean sc_config_recognise(const char *text);

/* Reads the text of one file. If `path` is not named like one of LSF's files, the text counts as
 * only a part of the configuration. Fails if it is larger than slotcalc allows. */
gboolean sc_read_config_text(ScRecords *records, const char *path, const char *text,
                             GError **error);

/* The configuration under `directory`. `is_envdir`: it is $LSF_ENVDIR. Appends to `snapshots` the
 * sorted paths of the *.snapshot files found, unread and for the caller to g_free. Fails if the
 * directory cannot be listed or a limit is passed, but not if it holds nothing. */
gboolean sc_read_config_tree(ScRecords *records, const char *directory, gboolean is_envdir,
                             GPtrArray *snapshots, GError **error);
