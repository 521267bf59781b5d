/* The model that jobs are checked against: hosts, queues, limits, users and resources. #if time()
 * blocks can change a configuration during the week, so a cluster may have several such states. A
 * `location` is the file and line that a value came from, such as "lsb.queues:12". */
#pragma once

#include "cluster/queue_config.h"
#include "cluster/records.h"
#include "cluster/resource.h"
#include "cluster/user_config.h"

typedef struct {
    const char *name;
    guint type;   /* an index into the state's compute_unit_types */
    guint parent; /* the unit that contains it, from 1; 0 for none */
} ScComputeUnit;

/* A HostPartition of lsb.hosts, or a GuaranteedResourcePool of lsb.resources. */
typedef struct {
    const char *name, *location;
    const ScHostSet *hosts;
    ScList users;         /* of a partition: the names that have a share; empty for everyone */
    const ScExpr *select; /* of a pool: its RES_SELECT, or NULL */
    const char *resource; /* of a pool of a shared resource: its name; otherwise NULL */
} ScHostPool;

/* A consumer is what a limit applies to: users, queues, projects and so on. */
typedef enum {
    SC_BY_USER,
    SC_BY_QUEUE,
    SC_BY_PROJECT,
    SC_BY_APP,
    SC_BY_LICENSE_PROJECT,
    SC_CONSUMERS
} ScConsumerKind;

typedef struct {
    ScList names;     /* words, with "all" and "~name"; empty when the consumer is not given */
    gboolean each;    /* PER_USER and the like: each has the amount; else all share it */
    gboolean literal; /* `names` is the name of one queue, even if that is "all" */
} ScConsumer;

typedef enum {
    SC_LIMITS_SLOTS,
    SC_LIMITS_SLOTS_PER_CPU,
    SC_LIMITS_JOBS,
    SC_LIMITS_RESOURCE,
    SC_LIMITS_HOSTS
} ScLimited;

/* How a limit was written: as a Limit section, with --limit, or with one of LSF's older keywords.
 */
typedef enum {
    SC_STYLE_SECTION,
#define SC_LIMIT_STYLE(style, ...) style,
#include "cluster/limit_styles.def"
#undef SC_LIMIT_STYLE
} ScLimitStyle;

/* One amount of a Limit section, or one of LSF's older limits in the same form. */
typedef struct {
    const char *name, *location;
    const char *owner;    /* what sets the limit, if that is neither a queue nor the cluster */
    const char *subject;  /* whose jobs it counts, such as "each account", if not the consumers' */
    gboolean for_one_job; /* each job may take the whole amount */
    ScLimitStyle style;
    ScConsumer consumers[SC_CONSUMERS];
    ScConsumer host_names;
    const ScHostSet *hosts;
    ScLimited limited;
    const char *resource;
    ScAmount amount;
    gboolean percent;             /* of each host's total */
    gboolean from_pending_reason; /* it is known only from a pending reason, which does not say who
                                     shares it */
    gboolean
        from_blimits; /* it is known only from a row of blimits, which shows no PER_ keywords */
    gboolean may_be_per_host; /* that row has more than one host under HOSTS */
    /* ScLimit: the limits that were folded into this one because they differ only in their hosts.
     * Empty for an ordinary limit. */
    ScList folded;
    guint position; /* its index in the state's limits */
} ScLimit;

/* How much of a limit is in use by running and suspended jobs. */
typedef struct {
    double used;
    gint64 output_time; /* when the output was taken, as Unix time; 0 if that is not known */
    const char *location;

    /* Of blimits only */
    const char *name;
    const char *consumers[SC_CONSUMERS]; /* as shown, or NULL */
    const ScLimit *limit;                /* the one made from this row, or NULL */
    ScLimited limited;
    const char *resource;
    double amount;
    gboolean is_size; /* `used` and `amount` are in a unit that blimits does not show */
} ScUsage;

/* Two sources, such as lsb.queues and saved output of bqueues, give different values. */
typedef struct {
    const char *queue; /* NULL if it is not about a queue */
    const char *text;
} ScDisagreement;

typedef struct ScClusterState {
    ScSettings settings;
    const ScCoverage *coverage; /* by ScRecordKind */
    ScList sources;             /* ScDataSource */
    ScKinds configured_kinds;   /* SC_KIND bits: what the configuration files describe in full */
    ScList read_errors;         /* ScReadError: those of the readers, then bad values */

    ScHost *hosts;
    guint host_count;
    ScList alike_hosts;                        /* ScAlikeHosts */
    ScList host_kinds, host_families;          /* ScHostKind and ScHostFamily */
    GHashTable *host_index, *short_host_index; /* upper-case name to index + 1 */
    GHashTable *host_groups;                   /* name to ScHostSet, compute units included */
    gboolean from_hosts_option; /* the hosts come from --hosts, and may belong to any queue */
    gboolean has_truncated_names;
    gboolean host_groups_known; /* lsb.hosts was read, and was not empty */
    gboolean hosts_listed;      /* there are no hosts but these, as far as is known */
    const char
        *host_list_assumption; /* what `hosts_listed` assumes, as a clause for the user; or NULL */
    gint64 host_output_time;   /* when the newest output about hosts was taken; or 0 */
    gint64 host_usage_time;    /* the same for the least trusted output that shows slots in use */
    gint64 gpu_usage_time;     /* the same for the oldest output that shows GPUs in use */
    ScList compute_units;      /* ScComputeUnit */
    ScList compute_unit_types; /* strings, the smallest type first */
    guint default_compute_unit_type;
    gboolean compute_units_unknown; /* it is not fully known which hosts are in which unit */
    ScList host_partitions, guaranteed_pools; /* ScHostPool */
    ScInterval cpu_factors;    /* of all hosts, clients included; open if one is not known */
    GHashTable *model_factors; /* from the name of a host model to its ScInterval */

    GHashTable *resources;       /* name to ScResource */
    ScList queues, applications; /* ScQueueConfig */
    GHashTable *queues_by_name;
    ScList limits;                            /* ScLimit */
    GHashTable *limits_by_name[SC_CONSUMERS]; /* from a name to the ScList of limits that name it */
    ScList other_limits;                      /* the limits that are in none of these tables */
    ScList user_limits;                       /* those that are in the table of users */
    GHashTable *user_groups;                  /* name to ScUserGroup */
    ScList user_group_list;
    const ScGroupIndex *group_index;        /* NULL if there are no groups */
    GHashTable *known_users;                /* names that the files use as members or give a row */
    ScList user_rows;                       /* ScUserRow */
    gboolean user_columns[SC_USER_COLUMNS]; /* whether any row has a limit in that column */
    ScList administrators;                  /* words */

    GHashTable *user_usage, *queue_usage; /* name to ScUsage; groups are among the users */
    ScList limit_usage;                   /* ScUsage */
    GHashTable *limit_usage_by_name;      /* from the name of a limit to an ScList of those */

    gboolean dynamic_hosts;  /* hosts may join the cluster at any time */
    ScList skipped_keywords; /* ScSkippedKeyword: those that are set, but not evaluated */
    gboolean is_peer;        /* lsid names volclava or OpenLava, not IBM LSF */

    /* If saved output and the configuration disagree: the state that results from trusting the
     * saved output instead. Otherwise NULL. */
    const struct ScClusterState *by_saved_output;
    ScList disagreements; /* ScDisagreement: the first few hundred */
} ScClusterState;

/* The index of a host, or SC_UNLISTED. Letter case and a missing domain do not matter. */
guint sc_state_host(const ScClusterState *state, const char *name);

/* The CPU factor of a host whose `model` may be NULL, and whose `own` factor is 0 if not known. */
ScInterval sc_state_cpu_factor(const ScClusterState *state, const char *model, double own);

/* The queue or application with this name, or with a truncated form of it; or NULL. */
const ScQueueConfig *sc_queue_config_find(ScList configs, const char *name);
/* The same among the state's queues, but quicker. */
const ScQueueConfig *sc_state_queue(const ScClusterState *state, const char *name);
/* Whether the windows of `queue`, which may be NULL, let jobs start at a minute of the week. */
gboolean sc_queue_is_open(const ScQueueConfig *queue, int minute);
/* The index of a type of compute unit. NULL, or an unknown name, gives the default type. */
guint sc_state_compute_unit_type(const ScClusterState *state, const char *name);
/* The compute unit of `type` that is or contains `unit`. Units count from 1; 0 means none. */
guint sc_state_compute_unit(const ScClusterState *state, guint unit, guint type);
/* Whether anything is known that a job in `queue`, which may be NULL, could be checked against. */
gboolean sc_state_can_check(const ScClusterState *state, const char *queue);
/* Whether the limit is a keyword such as UJOB_LIMIT or MAX_JOBS, not a Limit section or --limit. */
gboolean sc_limit_is_older_style(const ScLimit *limit);
/* Whether it is an older-style limit on all jobs of a queue together, as QJOB_LIMIT is. */
gboolean sc_limit_counts_queue(const ScLimit *limit);
