/* A cluster with its records interpreted, as it stands during one part of the week. */
#ifndef SC_CLUSTER_STATE_H
#define SC_CLUSTER_STATE_H

#include "cluster/host.h"
#include "cluster/records.h"
#include "resreq/tree.h"

typedef enum { SC_RESOURCE_BOOLEAN, SC_RESOURCE_NUMERIC, SC_RESOURCE_STRING } ScResourceType;

/* One of the site's own resources. */
typedef struct {
    const char *name;
    ScResourceType type;
    gboolean on_hosts;    /* the hosts' own lists tell where it is, and how much */
    gboolean per_host;    /* each host has its own, rather than sharing one */
    double most;          /* of all shared instances, or of each host's; INFINITY when unknown */
    const char *location; /* of that amount */
    ScMethod method;      /* from ReservationUsage */
} ScResource;

typedef struct {
    const char *name;
    guint type;   /* an index into the site's unit types */
    guint parent; /* from 1; 0 for none */
} ScComputeUnit;

typedef struct {
    const char *resource;
    ScAmount min, max;
} ScReservationRange;

/* A queue or an application profile. A place is NULL where its keyword is not set. */
typedef struct {
    const char *kind, *name, *location;
    gboolean name_cut;
    gboolean detailed; /* more is known than the table of bqueues shows */

    ScRange tasks;
    gint64 default_tasks;
    const char *tasks_location;
    ScList sizes; /* gint64, the default first */
    const char *sizes_location;
    const ScResreq *resreq;
    const char *resreq_location;
    ScAmount memory_limit;
    const char *memory_location;
    gint64 run_minutes;
    gboolean run_scaled;
    const char *run_location;

    /* Of queues only */
    ScList users, administrators, shareholders; /* words */
    const char *users_location, *shares_location;
    const ScHostSet *hosts;
    const char *hosts_location;
    gint64 host_limit;
    const char *host_limit_location;
    ScList reservation_ranges; /* ScReservationRange */
    const char *reservation_location;
    ScTruth exclusive;
    const char
        *exclusive_compute_units; /* the type in EXCLUSIVE=CU[type]; "" for the default; or NULL */
    const ScWeek *dispatch_window, *run_window;
    const char *dispatch_location, *run_window_location;
    gboolean closed, inactive, is_default;
    const char *status_location;
    gboolean forwards, borrows;
    ScList not_evaluated; /* ScField: rules that could refuse a job, and that slotcalc does not
                             apply */
} ScQueueConfig;

typedef enum {
    SC_BY_USER,
    SC_BY_QUEUE,
    SC_BY_PROJECT,
    SC_BY_APP,
    SC_BY_LICENSE_PROJECT,
    SC_CONSUMERS
} ScConsumerKind;

typedef struct {
    ScList names;  /* words, with "all" and "~name"; empty when the consumer is not given */
    gboolean each; /* a counter for each, rather than one for all */
} ScConsumer;

typedef enum {
    SC_LIMITS_SLOTS,
    SC_LIMITS_SLOTS_PER_CPU,
    SC_LIMITS_JOBS,
    SC_LIMITS_RESOURCE
} ScLimited;

/* How a limit was written: as a Limit section, with --limit, or with one of LSF's older keywords.
 */
typedef enum {
    SC_STYLE_SECTION,
#define SC_LIMIT_STYLE(style, ...) style,
#include "cluster/limit_styles.def"
#undef SC_LIMIT_STYLE
} ScLimitStyle;

/* One amount of a Limit section, or one of LSF's older keywords put in the same terms. */
typedef struct {
    const char *name, *location;
    ScLimitStyle style;
    ScConsumer consumers[SC_CONSUMERS];
    ScConsumer host_names;
    const ScHostSet *hosts;
    ScLimited limited;
    const char *resource;
    ScAmount amount;
    gboolean percent; /* of each host's total */
    gboolean stated;  /* by a pending reason, which does not say who shares it */
    /* ScLimit: limits that differ only in their hosts, and that this one stands for as a single
     * limit on each of those hosts. Empty for a limit that stands for itself. */
    ScList members;
    guint position; /* among the site's */
} ScLimit;

/* What running and suspended jobs hold of one counter. */
typedef struct {
    double used;
    gint64 stamp; /* 0 if it is not known */
    const char *location;

    /* Of blimits only */
    const char *name;
    const char *consumers[SC_CONSUMERS]; /* as shown, or NULL */
    const ScLimit *limit;                /* the one made from this row, or NULL */
    ScLimited limited;
    const char *resource;
    double amount;
    gboolean is_size; /* both figures are in a unit that is not shown */
} ScUsage;

typedef struct {
    const char *name;
    ScList members; /* words */
} ScUserGroup;

/* A row of lsb.users. A negative amount is no limit. */
typedef struct {
    const char *name; /* without its "@" */
    gboolean each;
    double max_jobs, per_cpu;
    const char *location;
} ScUserRow;

/* Two sources, such as lsb.queues and saved output of bqueues, give different values. */
typedef struct {
    const char *queue; /* NULL if it is not about a queue */
    const char *text;
} ScDisagreement;

typedef struct ScClusterState {
    ScSettings settings;
    const ScCoverage *coverage; /* by ScRecordKind */
    ScList read_errors;         /* ScReadError: the readers', then those of values */

    ScHost *hosts;
    guint host_count;
    ScList alike_hosts;                        /* ScAlikeHosts */
    GHashTable *host_index, *short_host_index; /* upper-case name to index + 1 */
    GHashTable *host_groups;                   /* name to ScHostSet, compute units included */
    gboolean made_up; /* the hosts come from --hosts, and belong to every queue */
    gboolean has_cut_names;
    gboolean groups_known;     /* lsb.hosts was read, and was not empty */
    gboolean hosts_listed;     /* there are no hosts but these, as far as is known */
    const char *host_doubt;    /* why there might be, all the same */
    gint64 host_stamp;         /* of the newest stamped output about hosts; or 0 */
    ScList compute_units;      /* ScComputeUnit */
    ScList compute_unit_types; /* strings, finest first */
    guint default_compute_unit_type;
    gboolean compute_units_unknown; /* which hosts lie in which unit is not fully known */

    GHashTable *resources;                    /* name to ScResource */
    ScList queues, applications;              /* ScQueueConfig */
    ScList limits;                            /* ScLimit */
    GHashTable *limits_by_name[SC_CONSUMERS]; /* to an ScList of the limits that name it */
    ScList other_limits;                      /* those that are in none of these */
    GHashTable *user_groups;                  /* name to ScUserGroup */
    ScList user_group_list;
    GHashTable *known_users; /* names that the files use as members or give a row */
    ScList user_rows;        /* ScUserRow */
    ScList administrators;   /* words */

    GHashTable *user_usage, *queue_usage; /* name to ScUsage; groups are among the users */
    ScList limit_usage;                   /* ScUsage */

    /* The same site with saved output believed above the configuration, if the two disagree. */
    const struct ScClusterState *rival;
    ScList disagreements; /* ScDisagreement: the first few hundred */
} ScClusterState;

/* SC_UNLISTED if there is no such host. Letter case and a missing domain do not matter. */
guint sc_state_host(const ScClusterState *state, const char *name);

const ScQueueConfig *sc_queue_config_find(ScList configs, const char *name);
/* Whether the windows of `queue`, which may be NULL, let jobs start at a minute of the week. */
gboolean sc_queue_is_open(const ScQueueConfig *queue, int minute);
/* The unit of `type` that holds the finest unit `unit`, from 1; or 0. */
guint sc_state_compute_unit(const ScClusterState *state, guint unit, guint type);
/* Whether anything is known that a job in `queue`, which may be NULL, could be checked against. */
gboolean sc_state_has_facts(const ScClusterState *state, const char *queue);

#endif
