/* GKeyFile is not used, since it names no line and takes neither a byte-order mark nor any case. */
#include "esub/settings.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/range.h"
#include "base/text.h"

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

/* The hook runs in the submitter's directory, so no path can be relative to that. */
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

/* Administrators are used to the quotes of lsf.conf. */
static char *without_quotes(char *text)
{
    gsize length = strlen(g_strstrip(text));
    if (length < 2 || !strchr("\"'", *text) || strchr(text + 1, *text) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static void read_clusters(ScArena *arena, ScHookSettings *settings, const char *value)
{
    ScList paths = sc_text_split(arena, value, ":;");
    settings->clusters = (ScList){0};
    SC_EACH (char, path, paths)
        sc_list_add(arena, &settings->clusters, resolve(arena, settings, without_quotes(path)));
}

/* An error in a request can be a reason too, so only a near miss of these is known to be wrong. */
static const char *misspelt_code(ScArena *arena, ScList codes)
{
    static const char *const reasons[] = {"limit-slots",
                                          "limit-host-slots",
                                          "limit-jobs",
                                          "limit-resource",
                                          "limits-together",
                                          "shared-resource",
                                          "no-host",
                                          "host-slots",
                                          "host-units",
                                          "host-resource",
                                          "too-few-hosts",
                                          "no-placement",
                                          "task-limit",
                                          "size-list",
                                          "host-limit",
                                          "run-limit",
                                          "memory-limit",
                                          "reservation-limit",
                                          "queue-users",
                                          "queue-hosts",
                                          "run-window",
                                          "contradiction",
                                          NULL};
    SC_EACH (const char, code, codes) {
        const char *meant = g_strv_contains(reasons, code) ? NULL : sc_text_nearest(code, reasons);
        if (meant)
            return sc_printf(arena, "codes such as %s", meant);
    }
    return NULL;
}

/* Returns what the key takes, if `value` is not that. */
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
        settings->reject_codes = sc_text_split(
            arena, sc_arena_own(arena, g_ascii_strdown(value, -1), g_free), separators);
        return misspelt_code(arena, settings->reject_codes);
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

static char *without_comment(char *text)
{
    for (char *mark = strchr(text, '#'); mark; mark = strchr(mark + 1, '#')) {
        if (mark == text || g_ascii_isspace(mark[-1])) {
            *mark = '\0';
            break;
        }
    }
    return text;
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
    char *value = without_quotes(key == HELP ? equals + 1 : without_comment(equals + 1));
    const char *expected = apply(arena, settings, (Key)key, value);
    return expected ? sc_printf(arena, "%s takes %s, not %s", keys[key], expected,
                                sc_text_quote(arena, value))
                    : NULL;
}

static void read_text(ScArena *arena, ScHookSettings *settings, const char *text)
{
    gboolean in_group = FALSE;
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        char *copy = g_strstrip(sc_strndup(arena, line.text, line.length));
        const char *problem = NULL;
        if (*copy == '[') {
            in_group = g_ascii_strcasecmp(g_strchomp(without_comment(copy)), "[esub]") == 0;
            if (!in_group)
                problem = sc_printf(arena, "the only group is [esub], not %s",
                                    sc_text_quote(arena, copy));
        } else if (*copy && *copy != '#' && *copy != ';') {
            problem = in_group ? read_assignment(arena, settings, copy)
                               : "this line is not under the heading [esub]";
        }
        if (problem)
            sc_list_add(arena, &settings->read_errors,
                        sc_printf(arena, "slotcalc.conf:" SC_COUNT ": %s", line.number, problem));
    }
}

ScHookSettings sc_hook_settings_read(ScArena *arena, const char *envdir)
{
    ScHookSettings settings = {.envdir = envdir,
                               .mode = SC_HOOK_WARN,
                               .timeout_ms = SC_HOOK_DEFAULT_TIMEOUT_MS,
                               .other_esubs_rewrite = TRUE};
    sc_list_add(arena, &settings.reject_codes, "all");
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
