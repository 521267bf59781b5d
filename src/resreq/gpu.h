/* What a job asks of its GPUs, besides their number. */
#pragma once

#include "base/amount.h"
#include "base/truth.h"

/* LSF turns every request for GPUs into a reservation of this resource of the hosts. */
#define SC_GPUS "ngpus_physical"

typedef enum { SC_VENDOR_UNKNOWN, SC_NVIDIA, SC_AMD } ScGpuVendor;

/* A field is zero or NULL where the job does not give its keyword. */
typedef struct {
    const char *model;     /* the name in gmodel */
    ScAmount model_memory; /* the size after that name */
    ScAmount memory;       /* gmem: what is reserved on each GPU */
    ScGpuVendor vendor;
    gboolean exclusive; /* other jobs may not use these GPUs: by j_exclusive, or by the mode */
    gboolean link;      /* glink or nvlink: the GPUs must be wired to each other */
    gboolean unbound;   /* aff=no or block=yes: the tasks need not be on the sockets of the GPUs */
    gint64 tile;        /* gtile: GPUs on each socket, or SC_TILE_BY_HOST */
    const char *mig;    /* the size of a slice of a GPU, as written */
} ScGpuNeed;
