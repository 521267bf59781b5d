#include "load/option_hosts.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>

static gboolean read_size(const char *key, const char *value, ScInterval *size, GError **error)
{
    ScAmount amount = {0};
    if (!sc_amount_parse(value, &amount))
        return sc_fail(error, SC_FAILURE_USAGE, "--hosts: %s takes a size such as 256G, not \"%s\"",
                       key, value);
    size->min = size->max = sc_amount_mb(amount, SC_MB);
    return TRUE;
}

/* `gpus` has a count of -1 if the description gives none. */
static gboolean add_gpus(ScArena *arena, ScHostSpec *spec, ScGpuGroup gpus, GError **error)
{
    if (gpus.count <= 0 && (gpus.model || isfinite(gpus.memory.max)))
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--hosts: gmodel and gmem need the number of GPUs too, such as gpus=4");
    if (gpus.count < 0)
        return TRUE;
    ScHostGpus *all = SC_MAKE(arena, ScHostGpus, .count = {gpus.count, gpus.count},
                              .free_shared = gpus.count, .free_exclusive = gpus.count);
    if (gpus.count)
        sc_list_add(arena, &all->groups, SC_COPY(arena, ScGpuGroup, &gpus));
    spec->gpus = all;
    return TRUE;
}

static gboolean read_host_item(ScOptionHosts *hosts, ScGpuGroup *gpus, char *item, GError **error)
{
    static const char *const keys[] = {"count", "sockets", "cores", "threads", "numa"};
    gint64 *const counts[] = {&hosts->count, &hosts->spec.sockets, &hosts->spec.cores,
                              &hosts->spec.threads, &hosts->spec.numa};
    char *value = item + strcspn(item, "=");
    if (*value)
        *value++ = '\0';
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (g_ascii_strcasecmp(item, keys[i]) == 0)
            return (sc_count_parse(value, counts[i]) && *counts[i] > 0) ||
                   sc_fail(error, SC_FAILURE_USAGE,
                           "--hosts: %s takes a whole number from 1 to 2147483647, not \"%s\"",
                           item, value);
    }
    if (g_ascii_strcasecmp(item, "mem") == 0)
        return read_size(item, value, &hosts->spec.capacity[SC_MEMORY], error);
    if (g_ascii_strcasecmp(item, "gmem") == 0)
        return read_size(item, value, &gpus->memory, error);
    if (g_ascii_strcasecmp(item, "gpus") == 0)
        return (sc_count_parse(value, &gpus->count) && gpus->count <= SC_MAX_HOST_GPUS) ||
               sc_fail(error, SC_FAILURE_USAGE,
                       "--hosts: gpus takes a whole number from 0 to %d, not \"%s\"",
                       SC_MAX_HOST_GPUS, value);
    if (g_ascii_strcasecmp(item, "gmodel") == 0) {
        /* This is how LSF writes the name of a model. */
        gpus->model = g_strdelimit(value, "/-", '_');
        return *value ||
               sc_fail(error, SC_FAILURE_USAGE, "--hosts: gmodel takes a name such as A100");
    }
    return sc_fail(error, SC_FAILURE_USAGE,
                   "--hosts: unrecognized key \"%s\"; expected count, sockets, cores, threads, "
                   "numa, mem, gpus, gmodel or gmem",
                   item);
}

gboolean sc_add_option_hosts(ScCluster *cluster, const char *description, GError **error)
{
    ScOptionHosts *hosts = SC_NEW(cluster->arena, ScOptionHosts);
    ScHostSpec *spec = &hosts->spec;
    sc_host_spec_init(spec);
    hosts->count = spec->sockets = spec->cores = spec->threads = 1;
    spec->mxj = SC_MXJ_CPUS;
    spec->affinity = SC_YES;
    ScGpuGroup gpus = {.count = -1, .memory = {0, INFINITY}};
    ScList items = sc_text_split(cluster->arena, description, "," SC_BLANKS);
    SC_EACH (char, item, items) {
        if (!read_host_item(hosts, &gpus, item, error))
            return FALSE;
    }
    if (sc_multiply(spec->sockets * spec->cores, spec->threads) > SC_MAX_HOST_THREADS)
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "--hosts: past slotcalc's limit of %d threads on a host",
                       SC_MAX_HOST_THREADS);
    if (hosts->count > SC_MAX_HOSTS)
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "--hosts: past slotcalc's limit of a million hosts");
    spec->numa = spec->numa ? spec->numa : spec->sockets;
    if (spec->sockets * spec->cores % spec->numa)
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--hosts: " SC_COUNT " cores do not divide among " SC_COUNT " NUMA nodes",
                       spec->sockets * spec->cores, spec->numa);
    sc_list_add(cluster->arena, &cluster->option_hosts, hosts);
    return add_gpus(cluster->arena, spec, gpus, error);
}
