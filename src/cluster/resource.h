/* The resources that a cluster defines for itself. */
#pragma once

#include "resreq/tree.h"

typedef enum { SC_RESOURCE_BOOLEAN, SC_RESOURCE_NUMERIC, SC_RESOURCE_STRING } ScResourceType;

/* A resource that the cluster defines for itself, such as a licence. */
typedef struct {
    const char *name;
    ScResourceType type;
    gboolean on_hosts;    /* the resource list of each host tells whether it has it, and how much */
    gboolean per_host;    /* each host has its own, rather than sharing one */
    double most;          /* the total, or the most on one host if per_host; INFINITY if unknown */
    const char *location; /* of that amount */
    ScMethod method;      /* from ReservationUsage */
} ScResource;
