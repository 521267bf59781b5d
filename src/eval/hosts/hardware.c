#include "eval/hosts/hardware.h"

#include "eval/settings.h"

#include <math.h>

gint64 sc_host_threads(const ScHostSpec *spec)
{
    gint64 threads = spec->sockets * spec->cores * spec->threads;
    return threads ? threads : SC_OPEN;
}

gint64 sc_level_threads(ScEvaluation *eval, const ScHostSpec *spec, ScLevel level)
{
    gint64 all = sc_host_threads(spec);
    if (all == SC_OPEN)
        return 0;
    if (level == SC_CORE && spec->threads > 1 && eval->context->counts_threads &&
        sc_reading(eval, SC_RULE_THREADS) == 0)
        return 1;
    const gint64 sizes[] = {[SC_NO_LEVEL] = 0,
                            [SC_THREAD] = 1,
                            [SC_CORE] = spec->threads,
                            [SC_SOCKET] = all / spec->sockets,
                            [SC_NUMA] = spec->numa ? sc_divide_up(all, spec->numa) : 0};
    return sizes[level];
}

/* The host's own ncpus shows whether it counts threads, cores or sockets. */
gint64 sc_slot_threads(ScEvaluation *eval, const ScHostSpec *spec)
{
    static const char *const overrides[] = {[SC_THREAD] = "define_ncpus_threads",
                                            [SC_CORE] = "define_ncpus_cores",
                                            [SC_SOCKET] = "define_ncpus_procs"};
    for (ScLevel level = SC_THREAD; level <= SC_SOCKET; level++) {
        gint64 size = sc_level_threads(eval, spec, level);
        gboolean shown = spec->ncpus * size == sc_host_threads(spec) && !eval->sets_ncpus;
        if (shown || (sc_host_spec_resource(spec, overrides[level]).present &&
                      sc_reading(eval, SC_RULE_HOST_NCPUS) == 0))
            return MAX(size, 1);
    }
    gint64 size = sc_level_threads(eval, spec, sc_slot_level(eval));
    return MAX(size, 1);
}

gint64 sc_host_cpus(ScEvaluation *eval, const ScHostSpec *spec)
{
    if (sc_host_threads(spec) == SC_OPEN || (spec->ncpus && !eval->sets_ncpus))
        return spec->ncpus;
    return sc_host_threads(spec) / sc_slot_threads(eval, spec);
}

gint64 sc_host_mxj(ScEvaluation *eval, const ScHostSpec *spec)
{
    if (spec->mxj >= 0)
        return spec->mxj;
    gint64 cpus = sc_host_cpus(eval, spec);
    ScRule rule = eval->context->foreign_rules ? SC_RULE_HOST_SLOTS : SC_RULE_MXJ;
    return cpus && (spec->mxj == SC_MXJ_CPUS || sc_reading(eval, rule) == 0) ? cpus : SC_OPEN;
}

gint64 sc_host_slots(ScEvaluation *eval, const ScHostSpec *spec)
{
    gint64 mxj = sc_host_mxj(eval, spec);
    gint64 cpus = sc_host_cpus(eval, spec);
    if (!cpus || cpus >= mxj || sc_schedules_by_slot(eval))
        return mxj;
    sc_uses(eval, SC_RULE_CPUS_BOUND_HOST);
    return cpus;
}

gint64 sc_host_processors(ScEvaluation *eval, const ScHostSpec *spec)
{
    gint64 cpus = sc_host_cpus(eval, spec);
    if (spec->mxj < 0 || spec->mxj == SC_OPEN || spec->mxj == cpus)
        return cpus;
    /* Where the CPUs are not known, MXJ is the likelier of the two. */
    return sc_reading(eval, SC_RULE_PROCESSORS) == (cpus != 0) ? spec->mxj : cpus;
}

gboolean sc_amounts_hold(ScEvaluation *eval, const ScResource *resource)
{
    return !resource->assumed || sc_reading(eval, resource->assumed) == 0;
}

gboolean sc_host_lacks(ScEvaluation *eval, const ScHostSpec *spec, const char *resource)
{
    const ScResource *known = g_hash_table_lookup(eval->state->resources, resource);
    const ScInstance *instance = NULL;
    return known && known->consumable && sc_resource_instance(known, spec, &instance) == SC_NO &&
           sc_reading(eval, SC_RULE_NO_INSTANCE) == 0;
}

double sc_host_room(ScEvaluation *eval, const ScHostSpec *spec, const char *resource)
{
    const ScClusterState *state = eval->state;
    const ScCapacity *capacity = sc_capacity_named(resource);
    if (capacity && g_str_equal(capacity->name, resource))
        return spec->capacity[capacity->id].max *
               (capacity->id == SC_MEMORY ? 1 - eval->input.memory_left_free : 1);
    if (g_str_equal(resource, SC_GPUS))
        return spec->gpus && spec->gpus->count.max != SC_OPEN ? (double)spec->gpus->count.max
                                                              : INFINITY;
    if (sc_host_lacks(eval, spec, resource))
        return 0;
    const ScResource *known = g_hash_table_lookup(state->resources, resource);
    /* A single shared instance is a cap on the whole job, and not on any host. */
    if (!known || !sc_resource_runs_out(known) || (known->instances == 1 && !known->per_host))
        return INFINITY;
    /* Beside a whole list of hosts, one without a name stands for "anywhere". */
    if (!spec->has_name && state->hosts_listed && !state->from_hosts_option)
        return INFINITY;
    if (!sc_amounts_hold(eval, known))
        return INFINITY;
    const ScInstance *instance = NULL;
    ScTruth has = sc_resource_instance(known, spec, &instance);
    if (instance)
        return instance->amount;
    return has == SC_MAYBE && known->on_hosts ? INFINITY : known->largest;
}

double sc_host_room_share(ScEvaluation *eval, const ScHostSpec *spec, const char *resource,
                          double percent)
{
    return ceil(sc_host_room(eval, spec, resource) * percent / 100);
}
