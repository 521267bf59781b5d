/* All that is known about a cluster. Readers add records to it, and sc_cluster_finish (in
 * build/build.h) makes its states from them. After that it never changes. */
#pragma once

#include "cluster/site_rules.h"
#include "cluster/state.h"

typedef struct {
    gint64 count;
    ScHostSpec spec;
} ScOptionHosts;

typedef struct SlotcalcCluster {
    ScArena *arena;
    ScRecords records;
    ScList assignments;  /* ScField, from --set */
    ScList user_limits;  /* gint64, from --limit */
    ScList option_hosts; /* ScOptionHosts, from --hosts */
    ScSiteRules site;    /* from slotcalc.conf */
    /* The name of the scheduler, if the records of LSF's kinds were made from another's; or NULL.
     */
    const char *other_scheduler;
    const void *other_model; /* what that scheduler's own rules keep about the cluster, or NULL */

    gboolean is_lsf;  /* some record or setting comes from LSF */
    ScList states;    /* ScClusterState: one for each combination of #if time() blocks */
    guint8 *state_at; /* an index into `states` for each minute of the week; or NULL */
} ScCluster;

ScCluster *sc_cluster_new(void);
void sc_cluster_free(ScCluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCluster, sc_cluster_free)

/* The state of a finished cluster at a minute of the week. */
const ScClusterState *sc_cluster_state_at(const ScCluster *cluster, int minute);
