/* What lsb.queues says of a queue, or lsb.applications of an application. */
#pragma once

#include "cluster/host.h"
#include "resreq/tree.h"

/* One item of RESRSV_LIMIT. */
typedef struct {
    const char *resource;
    ScAmount min, max;
} ScReservationRange;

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
    ScAmount memory_limit;
    const char *memory_location;
    gint64 run_minutes;
    gboolean run_scaled; /* RUNLIMIT names a host or model, so it depends on CPU speed */
    const char *run_location;

    /* Of queues only */
    ScList users, administrators, fairshare_users; /* names; the last are those in FAIRSHARE */
    const char *users_location, *shares_location;
    const ScHostSet *hosts;
    const char *hosts_location;
    gint64 host_limit; /* HOSTLIMIT_PER_JOB */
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
    ScList not_evaluated;       /* ScField: rules that slotcalc does not check */
} ScQueueConfig;
