/* Turning records into a site. Private to src/cluster. */
#ifndef SC_CLUSTER_BUILD_BUILDER_H
#define SC_CLUSTER_BUILD_BUILDER_H

#include "cluster/cluster.h"

/* A row of output, and the host it is about. */
typedef struct {
    const ScRecord *record;
    guint host;
} ScHostRow;

typedef struct {
    const ScCluster *cluster;
    const ScRecords *records;
    ScArena *arena;
    ScArena *scratch; /* lasts only while the site is built */
    ScClusterState *state;
    int minute;           /* of the week: records for other times are passed over */
    gboolean trust_saved; /* rank saved output above the configuration */
    GError *error;        /* a limit was passed */
    gint64 pattern_names; /* that the patterns read so far stand for */

    ScList size_rows, state_rows; /* ScHostRow */
    ScHostSpec *specs;            /* one for each host, until those alike are shared */
    GHashTable *sets;             /* a list's text to its ScHostSet */
    ScList telling_sets;          /* ScHostSet: those that queues and limits use */
} ScBuilder;

/* A record being read, and whom to blame for what is wrong in it. */
typedef struct {
    ScBuilder *builder;
    ScRecordKind kind;
    const ScRecord *record;
    const char *subject;
} ScEntry;

/* The records of `kind` in force, the most trusted first. The list must not be changed. */
ScList sc_builder_records(ScBuilder *builder, ScRecordKind kind);
GHashTable *sc_builder_table(ScBuilder *builder);
void sc_builder_disagree(ScBuilder *builder, const char *queue, const char *what,
                         const ScField *trusted, const ScField *other);

/* NULL if the key is absent. A repeat with another value is a problem. */
const ScField *sc_entry_field(const ScEntry *entry, const char *key);
/* NULL also if it is unset or empty. */
const ScField *sc_entry_set_field(const ScEntry *entry, const char *key);
/* A copy of `field` with the entry's own line: alike rows share their fields. */
ScField sc_entry_own_field(const ScEntry *entry, const ScField *field);
const char *sc_entry_text(const ScEntry *entry, const char *key);
/* The record's name; a problem if it has none. */
const char *sc_entry_name(ScEntry *entry, const char *key);
/* `field` may be NULL, for the record as a whole. */
void sc_entry_error(const ScEntry *entry, const ScField *field, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* A problem that says what the field's value should have been. Returns FALSE. */
gboolean sc_entry_refuse(const ScEntry *entry, const ScField *field, const char *expected);

/* Counts the names of a host pattern. FALSE, and the site fails, once they are too many. */
gboolean sc_entry_may_expand(const ScEntry *entry, const char *pattern);

gboolean sc_field_is_set(const ScField *field);
const char *sc_field_location(ScBuilder *builder, const ScField *field);
ScList sc_field_words(ScBuilder *builder, const ScField *field);
/* Each gives FALSE or NULL for a field that is not set, and after a problem. */
gboolean sc_entry_number(const ScEntry *entry, const ScField *field, double *number);
gboolean sc_entry_count(const ScEntry *entry, const ScField *field, gint64 *count);
const ScWeek *sc_entry_windows(const ScEntry *entry, const ScField *field);

/* site_groups.c. NULL for all hosts. The set will tell classes of hosts apart. */
const ScHostSet *sc_entry_hosts(const ScEntry *entry, const ScField *field);

/* The steps, in the order they are taken. */
void sc_build_settings(ScBuilder *builder);
void sc_build_hosts(ScBuilder *builder);
void sc_build_host_groups(ScBuilder *builder);
void sc_build_batch_hosts(ScBuilder *builder);
void sc_build_resources(ScBuilder *builder);
void sc_build_users(ScBuilder *builder);
void sc_build_queues(ScBuilder *builder);
void sc_build_limits(ScBuilder *builder);
void sc_build_usage(ScBuilder *builder);
void sc_fold_limits(ScBuilder *builder);
void sc_build_limit_index(ScBuilder *builder);
void sc_build_alike_hosts(ScBuilder *builder);

/* site_limits.c: one of LSF's older slot limits, with no consumers yet. */
ScLimit *sc_add_old_limit(ScBuilder *builder, ScLimitStyle style, double amount,
                          const char *location);

#endif
