#include "esub/changes.h"

#include "base/file.h"
#include "base/text.h"
#include "esub/keys.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char options_file[] = "LSB_SUB_MODIFY_FILE";
static const char variables_file[] = "LSB_SUB_MODIFY_ENVFILE";

static const char *read_file(ScArena *arena, const char *const *environment, const char *variable)
{
    const char *path = g_environ_getenv((char **)environment, variable);
    if (!path || (access(path, F_OK) != 0 && errno == ENOENT))
        return "";
    g_autofree char *text = sc_file_text(path, NULL);
    return sc_strdup(arena, text);
}

ScEsubChanges sc_esub_changes_read(ScArena *arena, const char *const *environment)
{
    return (ScEsubChanges){read_file(arena, environment, options_file),
                           read_file(arena, environment, variables_file)};
}

/* One line of either file. */
typedef struct {
    const char *name, *value;
    gboolean quoted, spaced; /* the value was in quotes; there were blanks around the "=" */
} Assignment;

/* Returns the lines of `text`, each as an Assignment. */
static ScList read_assignments(ScEsubParams *params, const char *text, const char *file)
{
    ScList assignments = {0};
    if (!text)
        sc_esub_assume(params, "%s, which cannot be read, changes nothing", file);
    for (ScLine line = sc_lines_start(text ? text : ""); sc_lines_next(&line);) {
        char *name = g_strstrip(sc_strndup(params->arena, line.text, line.length));
        if (!*name || *name == '#')
            continue;
        gsize length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        char *equals = name + length + strspn(name + length, SC_BLANKS);
        Assignment read = {.name = sc_strndup(params->arena, name, length)};
        if (length && *equals == '=') {
            const char *key = sc_esub_short_key(read.name);
            char *value = equals + 1 + strspn(equals + 1, SC_BLANKS);
            read.quoted = *value == '"';
            read.spaced = value != name + length + 1;
            read.value = sc_esub_unquote(key ? key : "", value);
        }
        if (read.value)
            sc_list_add(params->arena, &assignments, SC_COPY(params->arena, Assignment, &read));
        else
            sc_esub_assume(params, "line " SC_COUNT " of %s, which cannot be read, changes nothing",
                           line.number, file);
    }
    return assignments;
}

static gboolean is_reset(const Assignment *line)
{
    return strcmp(line->value, "SUB_RESET") == 0;
}

/* Strings must be in quotes, and nothing else may be. */
static gboolean is_well_formed(const Assignment *line, const ScEsubKey *key)
{
    if (line->spaced || strcmp(line->name, key->name) != 0 ||
        line->quoted != (key->type == SC_KEY_STRING && !is_reset(line)))
        return FALSE;
    if (is_reset(line) || key->type == SC_KEY_STRING)
        return TRUE;
    gint64 count = 0;
    return key->type == SC_KEY_SWITCH ? strcmp(line->value, "Y") == 0
                                      : sc_count_parse(line->value, &count);
}

/* Some keys have no meaning without another. */
static void remove_value(GHashTable *values, const char *key)
{
    static const char *const dependents[][2] = {{"INTERACTIVE", "PTY"},
                                                {"INTERACTIVE", "PTY_SHELL"},
                                                {"NUM_TASKS", "NUM_PROCESSORS"},
                                                {"NUM_PROCESSORS", "NUM_TASKS"},
                                                {"MAX_NUM_TASKS", "MAX_NUM_PROCESSORS"},
                                                {"MAX_NUM_PROCESSORS", "MAX_NUM_TASKS"}};
    g_hash_table_remove(values, key);
    for (gsize i = 0; i < G_N_ELEMENTS(dependents); i++) {
        if (strcmp(dependents[i][0], key) == 0)
            g_hash_table_remove(values, dependents[i][1]);
    }
}

static void change_option(ScChangedJob *job, const Assignment *line, guint reading)
{
    const char *name =
        sc_esub_short_key(sc_arena_own(job->params.arena, g_ascii_strup(line->name, -1), g_free));
    const ScEsubKey *key = name ? sc_esub_key_find(name) : NULL;
    /* MEM_USAGE and SWP_USAGE change a part of -R. */
    if (name && (sc_esub_key_is_unevaluated(name) || g_str_has_suffix(name, "_USAGE")))
        sc_esub_assume(&job->params, "%.60s, which is not evaluated, changes nothing", line->name);
    /* No esub can change -a. */
    if (!key || g_strcmp0(key->option, "-a") == 0)
        return;
    if (!is_well_formed(line, key)) {
        job->unclear |= SC_CHANGES_AS_MEANT;
        if (!(reading & SC_CHANGES_AS_MEANT))
            return;
    }
    job->changed = TRUE;
    if (is_reset(line))
        remove_value(job->params.values, name);
    else
        g_hash_table_insert(job->params.values, (char *)name, (char *)line->value);
}

/* If the changes leave the most tasks below the fewest, volclava raises the most. An esub
 * that lowered the most has meant the opposite. */
static void order_tasks(ScChangedJob *job, const ScEsubParams *before, const char *min_key,
                        const char *max_key, guint reading)
{
    char *min_text = g_hash_table_lookup(job->params.values, min_key);
    char *max_text = g_hash_table_lookup(job->params.values, max_key);
    gint64 min = 0;
    gint64 max = 0;
    if (!min_text || !max_text || !sc_count_parse(min_text, &min) ||
        !sc_count_parse(max_text, &max) || min <= max)
        return;
    gboolean lowered = max_text != g_hash_table_lookup(before->values, max_key);
    job->unclear |= lowered ? SC_CHANGES_AS_MEANT : 0;
    if (lowered && (reading & SC_CHANGES_AS_MEANT))
        g_hash_table_insert(job->params.values, (char *)min_key, max_text);
    else
        g_hash_table_insert(job->params.values, (char *)max_key, min_text);
}

static void change_variables(ScChangedJob *job, ScList lines, guint reading)
{
    ScArena *arena = job->params.arena;
    /* The first entry of a name is the one that is found. */
    ScList entries = {0};
    for (guint i = lines.length; i-- > 0;) {
        const Assignment *line = lines.items[i];
        if (g_str_has_prefix(line->name, "LSB_DEFAULT"))
            sc_list_add(arena, &entries,
                        sc_printf(arena, "%s=%s", line->name, is_reset(line) ? "" : line->value));
    }
    job->unclear |= entries.length ? SC_CHANGES_KEEP_DEFAULTS : 0;
    if (!entries.length || (reading & SC_CHANGES_KEEP_DEFAULTS))
        return;
    for (const char *const *entry = job->environment; entry && *entry; entry++)
        sc_list_add(arena, &entries, *entry);
    job->environment = (const char *const *)entries.items;
    job->changed = TRUE;
}

ScChangedJob sc_esub_changes_apply(ScEsubChanges changes, const ScEsubParams *params,
                                   const char *const *environment, guint reading)
{
    ScArena *arena = params->arena;
    ScChangedJob job = {.params = {.arena = arena, .values = sc_text_table(arena)},
                        .environment = environment};
    sc_list_extend(arena, &job.params.assumptions, params->assumptions);
    ScList keys = sc_list_of_keys(arena, params->values);
    SC_EACH (char, key, keys)
        g_hash_table_insert(job.params.values, key, g_hash_table_lookup(params->values, key));

    ScList lines = read_assignments(&job.params, changes.options, options_file);
    SC_EACH (const Assignment, line, lines)
        change_option(&job, line, reading);
    if (job.changed) {
        order_tasks(&job, params, "NUM_PROCESSORS", "MAX_NUM_PROCESSORS", reading);
        order_tasks(&job, params, "NUM_TASKS", "MAX_NUM_TASKS", reading);
    }
    change_variables(&job, read_assignments(&job.params, changes.variables, variables_file),
                     reading);
    return job;
}
