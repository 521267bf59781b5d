/* What the esub hook needs to know of the site: its cluster, and its other hooks. */
#ifndef SC_ESUB_SITE_H
#define SC_ESUB_SITE_H

#include "cluster/cluster.h"
#include "esub/settings.h"

/* From the settings alone: the submitter's SLOTCALC_CLUSTER has no say. NULL on failure. */
ScCluster *sc_hook_read_cluster(const ScHookSettings *settings, GError **error);

/* The first of the cluster's files that could not be read at all, and why; or NULL. */
const char *sc_hook_unread_file(ScArena *arena, const ScCluster *cluster);

/* The file names of the other esubs that run for a job whose -a is `additional` (or NULL). */
ScList sc_hook_other_esubs(ScArena *arena, const ScHookSettings *settings,
                           const char *const *environment, const char *additional);

#endif
