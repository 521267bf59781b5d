/* LSF's configuration files, read into records. What cannot be understood becomes a problem in
 * `records`, not an error. */
#ifndef SC_READ_CONFIG_CONFIG_H
#define SC_READ_CONFIG_CONFIG_H

#include "cluster/records.h"

/* Whether `path` is named like one of LSF's configuration files (lsb.queues, lsf.cluster.NAME,
 * ...). */
gboolean sc_config_is_named(const char *path);
/* Whether `text` has Begin/End sections of LSF's configuration. */
gboolean sc_config_recognise(const char *text);

/* One file, by its name or else by its sections; in that case it counts as a fragment. Fails if it
 * cannot be read or is past a limit. */
gboolean sc_read_config_file(ScRecords *records, const char *path, GError **error);
/* The same for text that has been read already, since a pipe can be read only once. */
gboolean sc_read_config_text(ScRecords *records, const char *path, const char *text,
                             GError **error);

/* The configuration under `directory`. `is_envdir`: it is $LSF_ENVDIR. Appends to `snapshots` the
 * sorted paths of the *.snapshot files found, unread and for the caller to g_free. Fails if the
 * directory cannot be listed or a limit is passed, but not if it holds nothing. */
gboolean sc_read_config_tree(ScRecords *records, const char *directory, gboolean is_envdir,
                             GPtrArray *snapshots, GError **error);

#endif
