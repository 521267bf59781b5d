#include "cluster/capacity.h"

#include "base/text.h"

const ScCapacity sc_capacities[SC_CAPACITIES] = {
    {SC_MEMORY, "mem", "maxmem", "MAXMEM", "memory"},
    {SC_SWAP, "swp", "maxswp", "MAXSWP", "swap space"},
    {SC_TMP, "tmp", "maxtmp", "MAXTMP", "tmp space"},
};

const ScCapacity *sc_capacity_named(const char *name)
{
    for (const ScCapacity *at = sc_capacities; at < sc_capacities + SC_CAPACITIES; at++) {
        if (sc_text_is(at->name, name) || sc_text_is(at->total_name, name))
            return at;
    }
    return NULL;
}
