/* Reads slotcalc.conf. GKeyFile is not used, because it gives no line numbers, refuses a byte-order
 * mark, and tells upper case from lower case. */
#include "esub/settings.h"

#include "base/file.h"
#include "base/text.h"
#include "cluster/build/build.h"
#include "load/cluster.h"
#include "read/config/site_rules.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

const char *const sc_hook_mode_names[] = {"off", "log", "warn", "reject", NULL};

typedef enum { MODE, CLUSTER, USERS, QUEUES, TIMEOUT, HELP, CODES, REWRITE, LOG } Key;
static const char *const keys[] = {"mode",    "cluster",   "exempt_users", "exempt_queues",
                                   "timeout", "help_text", "reject_codes", "other_esubs_rewrite",
                                   "log",     NULL};

static int index_of(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (g_ascii_strcasecmp(word, words[i]) == 0)
            return i;
    }
    return -1;
}

/* A relative path starts at LSF_ENVDIR, because the hook runs in the submitter's directory. */
static const char *resolve(ScArena *arena, const ScHookSettings *settings, const char *path)
{
    return g_path_is_absolute(path) ? path : sc_printf(arena, "%s/%s", settings->envdir, path);
}

static gboolean read_timeout(ScHookSettings *settings, const char *value)
{
    char *unit = NULL;
    double number = g_ascii_strtod(value, &unit);
    int index = index_of(g_strchug(unit), (const char *const[]){"ms", "s", "", NULL});
    double ms = index == 0 ? number : number * 1000;
    gboolean valid = index >= 0 && ms >= 1 && ms <= SC_HOOK_LONGEST_TIMEOUT_MS;
    if (valid)
        settings->timeout_ms = (gint64)ms;
    return valid;
}

static void read_clusters(ScArena *arena, ScHookSettings *settings, const char *value)
{
    ScList paths = sc_text_split(arena, value, ":;");
    settings->clusters = (ScList){0};
    SC_EACH (char, path, paths)
        sc_list_add(arena, &settings->clusters,
                    resolve(arena, settings, sc_conf_without_quotes(path)));
}

/* A word that is not a code matches no reason. It is not an error, because the file may be shared
 * with another version of slotcalc, which has other codes. */
static void read_codes(ScArena *arena, ScHookSettings *settings, ScList words)
{
    settings->reject_codes = words;
    settings->misspelt_codes = (ScList){0};
    SC_EACH (const char, word, words) {
        gboolean known = strcmp(word, "all") == 0 || g_strv_contains(sc_code_names, word);
        const char *meant = known ? NULL : sc_text_nearest(word, sc_code_names);
        if (meant)
            sc_list_add(
                arena, &settings->misspelt_codes,
                sc_printf(arena, "%s; did you mean %s?", sc_text_quote(arena, word), meant));
    }
}

/* Stores the value. If it is not valid, returns a description of the values that are. */
static const char *apply(ScArena *arena, ScHookSettings *settings, Key key, char *value)
{
    static const char *const answers[] = {"no", "yes", "n", "y", "false", "true", "0", "1", NULL};
    const char *const separators = ",;\"'" SC_BLANKS;
    int index = index_of(value, key == MODE ? sc_hook_mode_names : answers);
    switch (key) {
    case MODE:
        settings->mode = index < 0 ? SC_HOOK_WARN : (ScHookMode)index;
        return index < 0 ? "off, log, warn or reject" : NULL;
    case REWRITE:
        settings->other_esubs_rewrite = index % 2 != 0;
        return index < 0 ? "yes or no" : NULL;
    case TIMEOUT:
        return read_timeout(settings, sc_strdup(arena, value)) ? NULL
                                                               : "seconds, above 0 and up to 600";
    case CLUSTER:
        read_clusters(arena, settings, value);
        break;
    case USERS:
        settings->exempt_users = sc_text_split(arena, value, separators);
        break;
    case QUEUES:
        settings->exempt_queues = sc_text_split(arena, value, separators);
        break;
    case CODES:
        value = sc_arena_own(arena, g_ascii_strdown(value, -1), g_free);
        read_codes(arena, settings, sc_text_split(arena, value, separators));
        break;
    case HELP:
        settings->help_text = *value ? value : NULL;
        break;
    case LOG:
        if (!*value || strlen(resolve(arena, settings, value)) >= PATH_MAX)
            return "syslog or the path of a file";
        settings->log =
            g_ascii_strcasecmp(value, "syslog") == 0 ? NULL : resolve(arena, settings, value);
        break;
    }
    return NULL;
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_assignment(ScArena *arena, ScHookSettings *settings, char *line)
{
    char *equals = strchr(line, '=');
    if (!equals)
        return sc_printf(arena, "expected key=value, not %s", sc_text_quote(arena, line));
    *equals = '\0';
    int key = index_of(g_strchomp(line), keys);
    if (key < 0) {
        const char *meant = sc_text_nearest(line, keys);
        return sc_printf(arena, "unrecognized key %s; %s", sc_text_quote(arena, line),
                         meant ? sc_printf(arena, "did you mean %s?", meant)
                               : "see slotcalc.conf(5)");
    }
    char *value =
        sc_conf_without_quotes(key == HELP ? equals + 1 : sc_conf_without_comment(equals + 1));
    const char *expected = apply(arena, settings, (Key)key, value);
    return expected ? sc_printf(arena, "%s takes %s, not %s", keys[key], expected,
                                sc_text_quote(arena, value))
                    : NULL;
}

static void read_text(ScArena *arena, ScHookSettings *settings, const char *text)
{
    gboolean in_group = FALSE;
    gboolean in_rule = FALSE; /* rules are read with the cluster */
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        char *copy = g_strstrip(sc_strndup(arena, line.text, line.length));
        const char *problem = NULL;
        void **earlier_codes = settings->misspelt_codes.items;
        if (*copy == '[') {
            in_group = g_ascii_strcasecmp(g_strchomp(sc_conf_without_comment(copy)), "[esub]") == 0;
            in_rule = sc_is_rule_heading(arena, copy);
            if (!in_group && !in_rule)
                problem = sc_printf(arena, "a heading is [esub] or [rule NAME], not %s",
                                    sc_text_quote(arena, copy));
        } else if (!in_rule && *copy && *copy != '#' && *copy != ';') {
            problem = in_group ? read_assignment(arena, settings, copy)
                               : "this line is not under the heading [esub]";
        }
        ScReadError place = {.file = "slotcalc.conf", .line = line.number};
        if (problem) {
            sc_list_add(arena, &settings->read_errors,
                        sc_printf(arena, "slotcalc.conf:" SC_COUNT ": %s", line.number, problem));
            sc_read_error_add(arena, &settings->mistakes, place, "%s", problem);
        }
        if (settings->misspelt_codes.items == earlier_codes)
            continue;
        SC_EACH (const char, message, settings->misspelt_codes)
            sc_read_error_add(arena, &settings->mistakes, place,
                              "reject_codes: unrecognized code %s", message);
    }
}

ScHookSettings sc_hook_settings_read(ScArena *arena, const char *envdir)
{
    ScHookSettings settings = {.envdir = envdir,
                               .mode = SC_HOOK_WARN,
                               .timeout_ms = SC_HOOK_DEFAULT_TIMEOUT_MS,
                               .reject_codes = sc_list_of(arena, "all"),
                               .other_esubs_rewrite = TRUE};
    if (!envdir || !*envdir) {
        sc_list_add(arena, &settings.read_errors, "LSF_ENVDIR is not set");
        return settings;
    }
    settings.path = resolve(arena, &settings, "slotcalc.conf");
    struct stat status;
    settings.found = lstat(settings.path, &status) == 0 || errno != ENOENT;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = settings.found ? sc_file_text(settings.path, &error) : NULL;
    if (text)
        read_text(arena, &settings, text);
    else if (error)
        sc_list_add(arena, &settings.read_errors, sc_strdup(arena, error->message));
    return settings;
}

ScList sc_hook_settings_mistakes(ScArena *arena, const char *path)
{
    ScHookSettings settings = {.envdir = sc_arena_own(arena, g_path_get_dirname(path), g_free)};
    g_autofree char *text = sc_file_text(path, NULL);
    if (text)
        read_text(arena, &settings, text);
    return settings.mistakes;
}

ScCluster *sc_hook_read_cluster(const ScHookSettings *settings, const char *only_user,
                                GError **error)
{
    g_autoptr(ScCluster) cluster = sc_cluster_new();
    cluster->records.only_user = sc_strdup(cluster->arena, only_user);
    if (!settings->clusters.length && !sc_read_cluster_path(cluster, settings->envdir, TRUE, error))
        return NULL;
    SC_EACH (const char, path, settings->clusters) {
        if (!sc_read_cluster_path(cluster, path, strcmp(path, settings->envdir) == 0, error))
            return NULL;
    }
    sc_read_site_rules(cluster, settings->envdir);
    return sc_cluster_finish(cluster, error) ? g_steal_pointer(&cluster) : NULL;
}

const char *sc_hook_unread_file(ScArena *arena, const ScCluster *cluster)
{
    SC_EACH (const ScReadError, problem, cluster->records.read_errors) {
        if (problem->kinds && !problem->line)
            return sc_printf(arena, "%s: %s", problem->file, problem->message);
    }
    return NULL;
}

gboolean sc_hook_is_bypassed(void)
{
    const char *value = g_getenv("SLOTCALC_ESUB");
    return value && g_ascii_strcasecmp(value, "off") == 0;
}
