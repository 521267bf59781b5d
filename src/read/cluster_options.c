#include "read/cluster_options.h"

#include "base/error.h"
#include "base/range.h"

#include <string.h>

static gboolean add_limit(ScCluster *cluster, const char *value, GError **error)
{
    const char *rest = value;
    gint64 slots = 0;
    ScCountStatus status = sc_count_scan(&rest, &slots);
    if (status == SC_COUNT_TOO_LARGE)
        return sc_fail_count(error, "--limit", value);
    if (status != SC_COUNT_OK || *rest)
        return sc_fail(error, SC_ERROR_USAGE, "--limit takes a whole number of slots, not \"%s\"",
                       value);
    sc_cluster_limit_each_user(cluster, slots);
    return TRUE;
}

static gboolean add_fact(ScCluster *cluster, const char *name, const char *value, GError **error)
{
    if (!value)
        return sc_fail(error, SC_ERROR_USAGE, "%s needs a value", name);
    if (strcmp(name, "--limit") == 0)
        return add_limit(cluster, value, error);
    if (strcmp(name, "--set") == 0)
        return sc_cluster_set(cluster, value, error);
    return sc_fail(error, SC_ERROR_USAGE, "unrecognized option %s", name);
}

ScCluster *sc_read_cluster(const char *const *options, GError **error)
{
    g_autoptr(ScCluster) cluster = sc_cluster_new();
    for (; options && *options; options += 2) {
        if (!add_fact(cluster, options[0], options[1], error))
            return NULL;
    }
    return g_steal_pointer(&cluster);
}
