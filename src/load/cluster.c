/* Reads the options and the files that describe a cluster. */
#include "load/cluster.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cluster/keywords.h"
#include "load/option_hosts.h"
#include "load/readers.h"
#include "read/commands/parts.h"
#include "read/config/config.h"
#include "read/config/site_rules.h"
#include "sched/slurm_cluster/conf.h"
#include "sched/verdict/scheduler_rules.h"

#include <string.h>

static gboolean add_limit(ScCluster *cluster, const char *value, GError **error)
{
    const char *rest = value;
    gint64 *slots = SC_NEW(cluster->arena, gint64);
    ScCountStatus status = sc_count_scan(&rest, slots);
    if (status == SC_COUNT_TOO_LARGE)
        return sc_fail_count(error, "--limit", value);
    if (status != SC_COUNT_OK || *rest)
        return sc_fail(error, SC_FAILURE_USAGE, "--limit takes a whole number of slots, not \"%s\"",
                       value);
    sc_list_add(cluster->arena, &cluster->user_limits, slots);
    return TRUE;
}

static gboolean add_setting(ScCluster *cluster, const char *assignment, GError **error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return sc_fail(error, SC_FAILURE_USAGE, "--set takes KEY=VALUE, not \"%s\"", assignment);
    ScField field = {
        .key = g_strstrip(sc_strndup(cluster->arena, assignment, (gsize)(equals - assignment))),
        .value = g_strstrip(g_strdelimit(sc_strdup(cluster->arena, equals + 1), "\"", ' '))};
    const char *meant = sc_keyword_setting_meant(field.key);
    if (meant)
        return sc_fail(error, SC_FAILURE_USAGE, "--set: unrecognized setting %s; did you mean %s?",
                       field.key, meant);
    const char *expected = sc_setting_expected_value(field.key, field.value);
    if (expected)
        return sc_fail(error, SC_FAILURE_USAGE, "--set: %s takes %s, not \"%s\"", field.key,
                       expected, field.value);
    sc_list_add(cluster->arena, &cluster->assignments, SC_COPY(cluster->arena, ScField, &field));
    return TRUE;
}

static const char *base_name(ScCluster *cluster, const char *path)
{
    return sc_arena_own(cluster->arena, g_path_get_basename(path), g_free);
}

static gboolean note_listed_job(const ScJob *job, void *found, G_GNUC_UNUSED GError **error)
{
    *(gboolean *)found |= job->id != NULL;
    return TRUE;
}

/* Output of bjobs does not describe the cluster, but is accepted: it shows which jobs
 * hold slots. */
static gboolean lists_jobs(const char *path)
{
    gboolean found = FALSE;
    g_autoptr(ScLineStream) stream =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? sc_stream_open(path, NULL) : NULL;
    return stream && sc_read_jobs(stream, note_listed_job, &found, NULL, NULL) > 0 && found;
}

static gboolean read_file(ScCluster *cluster, const char *path, GError **error)
{
    g_autofree char *text = sc_file_text(path, error);
    if (!text)
        return FALSE;
    const char *too_new = sc_snapshot_format_error(cluster->arena, text);
    if (too_new)
        return sc_fail(error, SC_FAILURE_INPUT, "%s: %s", path, too_new);
    if (g_str_has_prefix(base_name(cluster, path), "slotcalc.conf")) {
        sc_read_site_rules_file(cluster, path);
        return TRUE;
    }
    guint parts =
        sc_config_is_named(path) || sc_slurm_conf_is_named(path)
            ? 0
            : sc_read_output(&cluster->records, text, base_name(cluster, path), SC_RANK_SAVED);
    if (sc_slurm_conf_is_named(path) ||
        (!parts && !sc_config_is_named(path) && sc_slurm_conf_recognise(text))) {
        sc_read_slurm_conf(&cluster->records, path, text);
        return TRUE;
    }
    if (parts)
        sc_slurm_conf_report_stray(&cluster->records, base_name(cluster, path), text);
    gboolean is_config = !parts && (sc_config_is_named(path) || sc_config_recognise(text));
    if (parts || (!is_config && lists_jobs(path))) {
        sc_list_add(cluster->arena, &cluster->records.paths, sc_strdup(cluster->arena, path));
        return TRUE;
    }
    if (is_config)
        return sc_read_config_text(&cluster->records, path, text, error);
    return sc_fail(error, SC_FAILURE_INPUT,
                   "%s holds neither LSF's configuration nor output that slotcalc reads, such as "
                   "that of lshosts, bhosts, bqueues or busers",
                   path);
}

/* The user did not name this snapshot, so a failure to read it is noted and is not fatal. */
static gboolean read_snapshot(ScCluster *cluster, const char *path, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (read_file(cluster, path, &failure))
        return TRUE;
    if (failure->code == SC_FAILURE_LIMIT)
        return sc_fail(error, SC_FAILURE_LIMIT, "%s", failure->message);
    ScReadError problem = {SC_KIND(SC_REC_HOST_SIZE) | SC_KIND(SC_REC_HOST_STATE), NULL,
                           .file = base_name(cluster, path)};
    SC_ADD(cluster->arena, &cluster->records.outputs, ScOutput, problem.file, "", .cut = TRUE,
           .is_lost = TRUE);
    sc_read_error_add(cluster->arena, &cluster->records.read_errors, problem, "%s",
                      failure->message);
    return TRUE;
}

gboolean sc_read_cluster_path(ScCluster *cluster, const char *path, gboolean is_envdir,
                              GError **error)
{
    if (!is_envdir && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_file(cluster, path, error);
    guint known = cluster->records.paths.length + cluster->records.read_errors.length;
    g_autoptr(GPtrArray) snapshots = g_ptr_array_new_with_free_func(g_free);
    if (!sc_read_config_tree(&cluster->records, path, is_envdir, snapshots, error))
        return FALSE;
    for (guint i = 0; i < snapshots->len; i++) {
        if (!read_snapshot(cluster, snapshots->pdata[i], error))
            return FALSE;
    }
    const char *slurm_conf = sc_printf(cluster->arena, "%s/slurm.conf", path);
    if (!is_envdir && g_file_test(slurm_conf, G_FILE_TEST_IS_REGULAR) &&
        !read_file(cluster, slurm_conf, error))
        return FALSE;
    sc_read_site_rules(cluster, path);
    return is_envdir ||
           g_file_test(sc_printf(cluster->arena, "%s/slotcalc.conf", path), G_FILE_TEST_EXISTS) ||
           cluster->records.paths.length + cluster->records.read_errors.length > known ||
           sc_fail(error, SC_FAILURE_INPUT,
                   "%s holds none of LSF's configuration files, and no *.snapshot", path);
}

static gboolean read_default(ScCluster *cluster, const char *const *environment, GError **error)
{
    const char *paths = g_environ_getenv((char **)environment, "SLOTCALC_CLUSTER");
    const char *envdir = g_environ_getenv((char **)environment, "LSF_ENVDIR");
    gboolean own = paths && *paths;
    ScList list = own ? sc_text_split(cluster->arena, paths, ":") : (ScList){0};
    if (!own && envdir && *envdir)
        sc_list_add(cluster->arena, &list, envdir);
    SC_EACH (const char, path, list) {
        if (!sc_read_cluster_path(cluster, path, g_strcmp0(path, envdir) == 0, error)) {
            g_prefix_error(error, "%s: ", own ? "SLOTCALC_CLUSTER" : "LSF_ENVDIR");
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean add_option(ScCluster *cluster, const char *name, const char *value,
                           const char *envdir, GError **error)
{
    if (!value)
        return sc_fail(error, SC_FAILURE_USAGE, "%s needs a value", name);
    if (strcmp(name, "--cluster") == 0)
        return sc_read_cluster_path(cluster, value, g_strcmp0(value, envdir) == 0, error);
    if (strcmp(name, "--limit") == 0)
        return add_limit(cluster, value, error);
    if (strcmp(name, "--set") == 0)
        return add_setting(cluster, value, error);
    if (strcmp(name, "--hosts") == 0)
        return sc_add_option_hosts(cluster, value, error);
    return sc_fail(error, SC_FAILURE_USAGE, "unrecognized option %s", name);
}

ScCluster *sc_read_cluster_records(const char *const *options, const char *const *environment,
                                   const char *only_user, GError **error)
{
    g_autoptr(ScCluster) cluster = sc_cluster_new();
    cluster->records.only_user = sc_strdup(cluster->arena, only_user);
    const char *envdir = g_environ_getenv((char **)environment, "LSF_ENVDIR");
    gboolean named = FALSE;
    for (; options && *options; options += 2) {
        if (!add_option(cluster, options[0], options[1], envdir, error))
            return NULL;
        named |= strcmp(options[0], "--cluster") == 0;
    }
    return named || read_default(cluster, environment, error) ? g_steal_pointer(&cluster) : NULL;
}

ScCluster *sc_read_cluster(const char *const *options, const char *const *environment,
                           GError **error)
{
    g_autoptr(ScCluster) cluster = sc_read_cluster_records(options, environment, NULL, error);
    return cluster && sc_cluster_finish_any(cluster, error) ? g_steal_pointer(&cluster) : NULL;
}
