#include "cluster/cluster.h"

#include "base/error.h"

#include <string.h>

ScCluster *sc_cluster_new(void)
{
    ScArena *arena = sc_arena_new();
    ScCluster *cluster = SC_NEW(arena, ScCluster);
    cluster->arena = arena;
    sc_settings_init(&cluster->settings, arena);
    return cluster;
}

void sc_cluster_free(ScCluster *cluster)
{
    if (cluster)
        sc_arena_free(cluster->arena);
}

gboolean sc_cluster_set(ScCluster *cluster, const char *assignment, GError **error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return sc_fail(error, SC_ERROR_USAGE, "--set takes KEY=VALUE, not \"%s\"", assignment);
    const char *name =
        g_strstrip(sc_strndup(cluster->arena, assignment, (gsize)(equals - assignment)));
    const char *value = g_strstrip(g_strdelimit(sc_strdup(cluster->arena, equals + 1), "\"", ' '));
    const char *meant = sc_setting_meant(name);
    if (meant)
        return sc_fail(error, SC_ERROR_USAGE, "--set: unrecognized setting %s; did you mean %s?",
                       name, meant);
    const char *expected = sc_setting_objection(name, value);
    if (expected)
        return sc_fail(error, SC_ERROR_USAGE, "--set: %s takes %s, not \"%s\"", name, expected,
                       value);
    sc_settings_put(&cluster->settings, name, (ScSetting){value, "--set", SC_RANK_OPTION});
    return TRUE;
}

void sc_cluster_limit_each_user(ScCluster *cluster, gint64 slots)
{
    ScLimit limit = {"--limit", slots};
    sc_list_add(cluster->arena, &cluster->limits, SC_COPY(cluster->arena, ScLimit, &limit));
}
