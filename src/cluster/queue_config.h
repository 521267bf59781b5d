/* What lsb.queues says of a queue, or lsb.applications of an application. */
#pragma once

#include "cluster/host.h"
#include "resreq/gpu_string.h"

/* One item of RESRSV_LIMIT. */
typedef struct {
    const char *resource;
    ScAmount min, max;
} ScReservationRange;

/* The hosts that a list marks with "!". A job gets one of them as its first host. */
typedef struct {
    const ScHostSet *marked;      /* NULL if the list marks none */
    const ScHostSet *only_marked; /* those of them that it does not also name without the mark */
} ScFirstHosts;

/* The values of INTERACTIVE: YES, NO and ONLY. */
typedef enum { SC_TAKES_ANY_JOB, SC_TAKES_ONLY_BATCH, SC_TAKES_ONLY_INTERACTIVE } ScInteractive;

/* A queue or an application profile. A location is NULL if its keyword is not set. */
typedef struct {
    const char *kind, *name, *location; /* `kind` is "queue" or "application" */
    gboolean name_truncated;            /* output may have truncated the name */
    gboolean detailed;                  /* more is known than the table of bqueues shows */

    ScRange tasks; /* TASKLIMIT */
    gint64 default_tasks;
    const char *tasks_location;
    ScList sizes; /* gint64: JOB_SIZE_LIST, the default first */
    const char *sizes_location;
    const ScResreq *resreq;
    const char *resreq_location;
    const ScGpuString *gpus; /* GPU_REQ */
    const char *gpus_location;
    ScAmount memory_limit;
    const char *memory_location;
    gint64 run_minutes;
    const char *run_host;  /* the host or model that RUNLIMIT names, or NULL */
    gboolean run_absolute; /* of an application: ABS_RUNLIMIT=Y */
    const char *run_location;
    /* The first of two values in MEMLIMIT and in RUNLIMIT. The fields above hold the maximum. */
    ScAmount default_memory_limit;
    const char *default_memory_location;
    gint64 default_run_minutes;
    const char *default_run_location;

    /* Of queues only */
    gint64 priority; /* 0 if it is not set or not known; LSF then takes 1 */
    ScList users, administrators, fairshare_users; /* names; the last are those in FAIRSHARE */
    const char *users_location, *shares_location;
    const ScHostSet *hosts;
    ScFirstHosts first_hosts;
    const char *hosts_location;
    const char *default_host; /* DEFAULT_HOST_SPEC, or NULL */
    ScInteractive interactive;
    const char *interactive_location;
    const char *slot_pool; /* SLOT_POOL, or NULL */
    gint64 pool_slots;     /* the MAX_SLOTS_IN_POOL that this queue states */
    const char *pool_slots_location;
    ScList cloud_resources; /* the words of RC_HOSTS */
    gint64 host_limit;      /* HOSTLIMIT_PER_JOB */
    const char *host_limit_location;
    ScList reservation_ranges; /* ScReservationRange */
    const char *reservation_location;
    ScTruth exclusive;
    /* The type in EXCLUSIVE=CU[type]; "" for the default type; NULL without CU. */
    const char *exclusive_compute_units;
    const ScWeek *dispatch_window, *run_window;
    const char *dispatch_location, *run_window_location;
    gboolean closed, inactive, is_default;
    const char *status_location;
    gboolean forwards, borrows; /* it sends jobs to other clusters; it uses hosts from elsewhere */
} ScQueueConfig;
