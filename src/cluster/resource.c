#include "cluster/resource.h"

#include <math.h>

ScTruth sc_resource_instance(const ScResource *resource, const ScHostSpec *spec,
                             const ScInstance **instance)
{
    *instance = NULL;
    if (!resource->instances)
        return SC_MAYBE;
    for (const ScInstanceLink *link = spec->instances; link; link = link->next) {
        if (link->resource == resource) {
            *instance = link->instance;
            return link->instance ? SC_YES : SC_MAYBE;
        }
    }
    if ((resource->names_hosts && !spec->has_name) || (resource->on_hosts && !spec->resources))
        return SC_MAYBE;
    *instance = resource->rest;
    return resource->rest ? SC_YES : SC_NO;
}

const ScInstance *sc_resource_now(const ScResource *resource, const ScHostSpec *spec)
{
    const ScResource *now = resource ? resource->now : NULL;
    const ScInstance *instance = NULL;
    if (now && sc_resource_instance(now, spec, &instance) == SC_MAYBE && now->instances == 1)
        instance = now->first;
    return instance && isfinite(instance->free) ? instance : NULL;
}

gboolean sc_resource_runs_out(const ScResource *resource)
{
    return resource->consumable && !resource->increasing && resource->instances;
}
