/* The resources that a cluster defines for itself, and what each host has of them. */
#pragma once

#include "cluster/host.h"
#include "cluster/records.h"
#include "resreq/tree.h"

/* The kinds of record that define resources and give them values. */
#define SC_RESOURCE_KINDS                                                                          \
    (SC_KIND(SC_REC_RESOURCE) | SC_KIND(SC_REC_RESOURCE_MAP) | SC_KIND(SC_REC_GLOBAL_RESOURCE) |   \
     SC_KIND(SC_REC_GLOBAL_RESOURCE_MAP) | SC_KIND(SC_REC_LICENSE_FEATURE) |                       \
     SC_KIND(SC_REC_SHARED_VALUE) | SC_KIND(SC_REC_SHARED_USE))

typedef enum { SC_RESOURCE_BOOLEAN, SC_RESOURCE_NUMERIC, SC_RESOURCE_STRING } ScResourceType;

/* Where a resource is defined: in this cluster, in lsb.globalpolicies, or by License Scheduler. */
typedef enum { SC_RESOURCE_LOCAL, SC_RESOURCE_GLOBAL, SC_RESOURCE_TOKEN } ScResourceOrigin;

/* One value of a resource, such as 5@[h1 h2] in a ResourceMap or scratch=100 in a host's list. */
typedef struct {
    const char *value;     /* NULL if an ELIM supplies it */
    double amount;         /* INFINITY if the value is not a known number */
    gboolean each_host;    /* each of its hosts has the whole amount; otherwise they share it */
    double free, reserved; /* only in a resource's `now`; `free` is INFINITY if it is not known */
} ScInstance;

/* A resource that the cluster defines for itself, such as a licence. */
typedef struct ScResource {
    const char *name;
    ScResourceType type;
    ScResourceOrigin origin;
    gboolean declared;   /* its type was read, and not guessed from its use */
    gboolean dynamic;    /* an ELIM supplies its values */
    gboolean is_static;  /* lsf.shared shows that no ELIM does */
    gboolean is_licence; /* its name or description says so */
    gboolean consumable; /* rusage can reserve it */
    gboolean increasing; /* a reservation raises its value, rather than lowers it */
    gboolean on_hosts;   /* the resource list of each host tells whether it has it */
    gboolean per_host;   /* each host has its own, rather than sharing one */
    gboolean some_own;   /* at least one host has its own */
    ScMethod method;     /* from ReservationUsage */

    guint instances;        /* how many are known */
    gboolean names_hosts;   /* an instance in the ResourceMap lists its hosts */
    const ScInstance *rest; /* that of the hosts that no other instance lists; or NULL */
    const ScInstance *first;
    double largest, total; /* of the instances' amounts; INFINITY if unknown */
    const char *location;  /* of the ResourceMap's row or the output's first row, or NULL */
    ScRule assumed;        /* the amounts are totals only if this rule holds; or SC_RULE_NONE */

    /* The same resource with the instances of bhosts -s, which tell what is free. It may be this
     * one itself, and is NULL if that is not known. The rest of the fields are set only there. */
    const struct ScResource *now;
    gint64 output_time;
    gboolean sum_is_confirmed; /* TOTAL and RESERVED add up to what another source gives */
} ScResource;

/* A list of the instances that name a host. Hosts with the same instances share one list. */
typedef struct ScInstanceLink {
    const ScResource *resource;
    const ScInstance *instance; /* NULL if it is not known which one the host is in */
    const struct ScInstanceLink *next;
} ScInstanceLink;

/* Whether a host is in an instance of `resource`. `*instance` is set if so, and is otherwise NULL.
 */
ScTruth sc_resource_instance(const ScResource *resource, const ScHostSpec *spec,
                             const ScInstance **instance);
/* The instance that tells what is free of `resource` on a host; NULL if none does. */
const ScInstance *sc_resource_now(const ScResource *resource, const ScHostSpec *spec);
/* Whether the amounts of its instances bound what rusage can reserve. */
gboolean sc_resource_runs_out(const ScResource *resource);
