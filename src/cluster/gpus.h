/* The GPUs of a host. LSF detects them, so only the output of commands shows them. */
#pragma once

#include "base/range.h"
#include "resreq/gpu.h"

/* LSF allows far fewer; this only bounds what slotcalc accepts. */
enum { SC_MAX_HOST_GPUS = 1024 };

/* GPUs of one host that are alike. */
typedef struct {
    gint64 count;
    const char *model;        /* NULL when unknown */
    gboolean model_truncated; /* the name fills its column, so it may be only the beginning */
    ScGpuVendor vendor;
    ScInterval memory; /* MB of each; a range, since the output rounds; open if unknown */
    gint64 in_use;     /* how many of them have a job; -1 when unknown */
} ScGpuGroup;

/* Hosts with the same GPUs share one of these. A host without GPUs has one with no groups. */
typedef struct {
    ScList groups;  /* ScGpuGroup */
    ScRange count;  /* of all groups; the maximum is SC_OPEN if the host may have more */
    gint64 sockets; /* the different values of numa_id; 0 when unknown */
    /* How many GPUs a job could get now, to share and for itself alone; -1 when unknown. */
    gint64 free_shared, free_exclusive;
} ScHostGpus;
