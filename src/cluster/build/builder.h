/* The data that the steps in steps.h share while they build one state of the cluster. */
#pragma once

#include "base/text.h"
#include "cluster/cluster.h"

/* A row of lshosts or bhosts, and the index of the host that it describes. */
typedef struct {
    const ScRecord *record;
    guint host;
} ScHostRow;

/* What building has found out about an output that lists GPUs. */
typedef enum {
    SC_GPUS_COUNTED = 1 << 0,   /* it gives the number of some host's GPUs, which may be 0 */
    SC_GPUS_AT_END = 1 << 1,    /* that number is right only if no rows are missing at its end */
    SC_GPUS_STRANGERS = 1 << 2, /* it has a name that may stand for hosts with other names */
} ScGpuOutputFlags;

typedef struct {
    const ScCluster *cluster;
    const ScRecords *records;
    ScArena *arena;   /* the cluster's */
    ScArena *scratch; /* freed when the state is complete */
    ScClusterState *state;
    int minute;           /* of the week; records for other times are ignored */
    gboolean trust_saved; /* prefer saved output to the configuration */
    GError *error;        /* set if the cluster is larger than slotcalc allows */
    gint64 pattern_names; /* how many names the host patterns have expanded to so far */

    guint next_host; /* the one after the host that sc_builder_host has found last */

    ScList in_force[SC_RECORD_KINDS]; /* what sc_builder_records has returned */
    ScList size_rows, state_rows;     /* ScHostRow: of lshosts, and of bhosts */
    ScList gpu_rows; /* ScHostRow; one without a record says that a record may be about the host */
    GHashTable *gpu_outputs;  /* from an ScOutput to its ScGpuOutputFlags */
    ScHostSpec *specs;        /* one for each host; the last step merges equal ones */
    gboolean *mxj_replaced;   /* for each host, whether a Limit section has set it; may be NULL */
    GHashTable *sets_by_text; /* from the text of a host list to its ScHostSet */
    ScHostSet *draft_sets[2]; /* these three belong to kept_sets.c */
    gint64 set_bytes, set_bits;
    ScList used_sets; /* ScHostSet: every set that a queue or a limit refers to */
} ScBuilder;

/* The records of `kind` that are in force, the most trusted first. The list must not change. */
ScList sc_builder_records(ScBuilder *builder, ScRecordKind kind);
/* Gives the answer of sc_state_host. Files and outputs mostly list the hosts in the same order, so
 * it first tries the host after the one that it found last. */
guint sc_builder_host(ScBuilder *builder, const char *name);
/* Adds `flags` to the ScGpuOutputFlags of `output`, and returns them all. */
guint sc_builder_gpu_flags(ScBuilder *builder, const ScOutput *output, guint flags);
/* Notes that two sources give different values for `what`. `queue` may be NULL. */
void sc_builder_disagree(ScBuilder *builder, const char *queue, const char *what,
                         const ScField *trusted, const ScField *other);
/* The same for two locations, such as "lsf.cluster.c:12". */
void sc_builder_disagree_at(ScBuilder *builder, const char *queue, const char *what,
                            const char *trusted, const char *other);
/* Adds a limit made by sc_limit_new_old to the state, and returns it. */
ScLimit *sc_builder_add_old_limit(ScBuilder *builder, ScLimitStyle style, double amount,
                                  const char *location);

/* An empty set to work in, until the next call with the same `index`, which is 0 or 1. */
ScHostSet *sc_builder_draft_set(ScBuilder *builder, guint index);
/* A lasting copy of `draft`, which may share its bits with other sets and with `likely_equal`,
 * which may be NULL. If the sets grow past a limit, it sets the builder's error. */
const ScHostSet *sc_builder_keep_set(ScBuilder *builder, const ScHostSet *draft,
                                     const ScHostSet *likely_equal);

void sc_build_limit_index(ScBuilder *builder);
