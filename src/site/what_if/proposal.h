/* Loads a proposed configuration, and completes it from the present cluster. */
#pragma once

#include "cluster/cluster.h"

typedef struct {
    const char *path;
    ScCluster *cluster;
    ScList kept_files; /* names: the files of the present cluster from which something was taken */
} ScProposal;

/* `path` is a directory or one file. `options` are those of the present cluster, as for
 * sc_read_cluster. The proposal lives in `arena`, and points into `present`. NULL on failure. */
const ScProposal *sc_read_proposal(ScArena *arena, const char *path, const ScCluster *present,
                                   const char *const *options, GError **error);
/* What could not be read or used (ScReadError), in LSF's files and in slotcalc.conf. */
ScList sc_proposal_problems(ScArena *arena, const ScProposal *proposal);
