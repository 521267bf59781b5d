/* What a job asks of its nodes apart from CPUs and memory, and which nodes have that. */
#pragma once

#include "sched/slurm_cluster/features.h"
#include "sched/slurm_cluster/model.h"

/* A list of nodes in an option. */
typedef struct {
    const ScForeignOption *option; /* NULL if it is not given */
    gboolean is_read;              /* it is neither malformed nor the name of a file */
    ScList names;
    GHashTable *set;
} ScSlurmNodeList;

typedef struct {
    const ScForeignCase *in;
    ScList candidates; /* ScSlurmNode: those of its partition, or else all */
    gboolean all_candidates;
    ScSlurmNodeList required, excluded;
    gboolean only_required;
    const ScForeignOption *constraint_option, *gres_option, *disk_option;
    const ScConstraint *constraint;
    ScList gres; /* ScSlurmGres: the least that each node must have; a `type` may be "" for any */
    double disk_mb;
} ScSlurmWishes;

/* The filters that a node must pass, each for one option, in the order in which they are tried. */
enum {
    SC_SLURM_BY_NAME,
    SC_SLURM_BY_EXCLUSION,
    SC_SLURM_BY_FEATURES,
    SC_SLURM_BY_GRES,
    SC_SLURM_BY_DISK,
    SC_SLURM_FILTERS
};

ScSlurmWishes sc_slurm_read_wishes(const ScForeignCase *in);
/* The option as the user would type it. */
const char *sc_slurm_wish_text(const ScSlurmWishes *wishes, const ScForeignOption *option);
/* NULL if the job does not have the filter's option. */
const ScForeignOption *sc_slurm_filter_option(const ScSlurmWishes *wishes, gsize filter);
ScTruth sc_slurm_filter_test(const ScSlurmWishes *wishes, const ScSlurmNode *node, gsize filter);
/* Whether the node passes the first `count` filters. */
ScTruth sc_slurm_node_passes(const ScSlurmWishes *wishes, const ScSlurmNode *node, gsize count);
ScTruth sc_slurm_has_features(const ScFeatureTerm *term, const ScSlurmNode *node);
ScTruth sc_slurm_has_gres(const ScSlurmNode *node, const ScSlurmGres *one, gint64 count);
