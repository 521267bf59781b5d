/* Lists directories for configuration files and snapshots, without reading any. */
#pragma once

#include "read/config/names.h"

typedef struct {
    const char *path, *directory;
    ScConfigFile file;
    const char *cluster; /* from lsf.cluster.NAME or NAME/configdir; else NULL */
    gboolean is_live;    /* a copy under LSF_LIVE_CONFDIR */
} ScFoundFile;

typedef struct {
    ScArena *arena;     /* for all that is found */
    ScRecords *records; /* for read errors */
    ScList snapshots;
    GHashTable *by_name; /* after sc_scan_tree: from a base name to its ScList of paths */
    guint entries;
} ScScan;

/* Each adds ScFoundFile to `found`, in an order that depends only on names. */

/* `directory` alone. Fails if it cannot be listed. */
gboolean sc_scan_directory(ScScan *scan, const char *directory, ScList *found, GError **error);
/* The same for a directory that need not exist. If it exists but cannot be listed, that is a read
 * error for the records of `kinds`. */
void sc_scan_optional_directory(ScScan *scan, const char *directory, ScKinds kinds, ScList *found);
/* Every `directory`/NAME/configdir, likewise. */
void sc_scan_configdirs(ScScan *scan, const char *directory, ScList *found);
/* `directory` and those below it, the nearest first. Also fails if there are too many files. */
gboolean sc_scan_tree(ScScan *scan, const char *directory, ScList *found, GError **error);

/* Points into `path`. */
const char *sc_base_name(const char *path);
const char *sc_path_join(ScArena *arena, const char *directory, const char *name);
/* Whether `path` is spelt as `directory` or as something beneath it. */
gboolean sc_path_is_within(const char *path, const char *directory);
void sc_sort_paths(ScList paths);
gboolean sc_is_same_file(const char *one, const char *other);
