/* Reads the lines of bsub's parameter file, and turns them back into bsub's options. */
#include "esub/params.h"

#include <string.h>

/* bsub lets a very large or negative count overflow, so a count above this is probably not what was
 * typed. */
enum { MOST_PLAUSIBLE_TASKS = 1000000, MOST_ASSUMPTIONS = 5 };

static const char *const plain_options[][2] = {
    {"QUEUE", "-q"},       {"HOSTS", "-m"},       {"PROJECT_NAME", "-P"},
    {"USER_GROUP", "-G"},  {"APP", "-app"},       {"JOB_NAME", "-J"},
    {"ADDITIONAL", "-a"},  {"GPU_REQ", "-gpu"},   {"LICENSE_PROJECT", "-Lp"},
    {"JOB_GROUP", "-g"},   {"SLA", "-sla"},       {"USE_RSV", "-U"},
    {"EXCLUSIVE", "-x"},   {"HOLD", "-H"},        {"AUTO_RESIZE", "-ar"},
    {"INTERACTIVE", "-I"}, {"DEPEND_COND", "-w"},
};

/* The text completes the sentence "it is assumed that ...". */
G_GNUC_PRINTF(2, 3) static void assume(ScEsubParams *params, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (params->assumptions.length < MOST_ASSUMPTIONS)
        sc_list_add(params->arena, &params->assumptions,
                    sc_vprintf(params->arena, format, arguments));
    va_end(arguments);
}

/* What follows LSB_SUB_, LSB_SUB2_, LSF_SUB4_ and so on; NULL if `key` is not of that form. */
static const char *short_key(const char *key)
{
    if ((!g_str_has_prefix(key, "LSB_SUB") && !g_str_has_prefix(key, "LSF_SUB")) ||
        key[strspn(key, G_CSET_A_2_Z G_CSET_DIGITS "_")])
        return NULL;
    key += strlen("LSB_SUB");
    key += strspn(key, G_CSET_DIGITS);
    return *key == '_' ? key + 1 : NULL;
}

/* Whether the key is for an option that could change the verdict but is not read. Not all such keys
 * are documented, so a part of the name is enough. */
static gboolean is_unevaluated(const char *key)
{
    static const char *const parts[] = {"NODE", "CSM",       "SLOTS",    "JSDL",   "JSON",
                                        "YAML", "HOST_FILE", "HOSTFILE", "CLUSTER"};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (strstr(key, parts[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean quotes_pair_up(const char *text)
{
    gboolean even = TRUE;
    for (; *text; text++)
        even ^= *text == '"';
    return even;
}

/* Removes the quotes, in place. Returns NULL if they do not match, which happens when a value takes
 * several lines. */
static char *unquote(char *value, gboolean is_command)
{
    gsize length = strlen(value);
    if (is_command)
        return quotes_pair_up(value) ? value : NULL;
    if (*value != '"')
        return strchr(value, '"') ? NULL : value;
    if (length < 2 || value[length - 1] != '"')
        return NULL;
    value[length - 1] = '\0';
    char *to = value;
    for (const char *from = value + 1; *from; from++) {
        if (from[0] != '\\' || from[1] != '"')
            *to++ = *from;
    }
    *to = '\0';
    return value;
}

static void read_line(ScEsubParams *params, char *line, gint64 number)
{
    char *equals = strchr(line, '=');
    if (equals)
        *equals = '\0';
    const char *key = equals ? short_key(line) : NULL;
    params->partial |=
        key && (g_str_has_prefix(key, "MODIFY") || g_str_has_prefix(key, "RESTART") ||
                strcmp(equals + 1, "SUB_RESET") == 0);
    char *value = key ? unquote(equals + 1, strcmp(key, "COMMAND_LINE") == 0) : NULL;
    if (!value) {
        assume(params,
               "line " SC_COUNT " of the parameter file, which cannot be read, "
               "changes nothing",
               number);
        return;
    }
    if (is_unevaluated(key))
        assume(params, "%.60s, which is not evaluated, changes nothing", line);
    if (!g_hash_table_insert(params->values, (char *)key, value))
        assume(params, "the last of the values of %.60s is the one that counts", line);
}

static const char *value_of(const ScEsubParams *params, const char *key)
{
    return g_hash_table_lookup(params->values, key);
}

/* Returns -1 if the value is absent or is not a whole number. */
static gint64 count_of(ScEsubParams *params, const char *key)
{
    const char *text = value_of(params, key);
    gint64 count = -1;
    if (!text || sc_count_parse(text, &count))
        return count;
    assume(params, "%s, which is not a whole number, changes nothing", key);
    return -1;
}

ScEsubParams sc_esub_params_read(ScArena *arena, const char *text)
{
    ScEsubParams params = {.arena = arena,
                           .values = sc_arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                                  (GDestroyNotify)g_hash_table_unref)};
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        char *copy = g_strstrip(sc_strndup(arena, line.text, line.length));
        if (*copy)
            read_line(&params, copy, line.number);
    }
    return params;
}

static void add(ScRequest *request, const char *name, const char *value)
{
    sc_request_add(request, sc_option_named(name), (ScSource){.text = value}, SC_FROM_COMMAND_LINE);
}

static gint64 task_count(ScEsubParams *params, const char *key, const char *newer_key)
{
    gint64 count = count_of(params, key);
    gint64 newer = count_of(params, newer_key);
    if (count >= 0 && newer >= 0 && count != newer)
        assume(params, "%s is right, although %s differs", key, newer_key);
    return count >= 0 ? count : newer;
}

static void add_tasks(ScRequest *request, ScEsubParams *params)
{
    gint64 min = task_count(params, "NUM_PROCESSORS", "NUM_TASKS");
    gint64 max = task_count(params, "MAX_NUM_PROCESSORS", "MAX_NUM_TASKS");
    if (min < 0 && max < 0)
        return;
    if (min < 1 || min > MOST_PLAUSIBLE_TASKS || (max >= 0 && max < min))
        assume(params, "the number of tasks is what was typed, although that is unlikely");
    min = MAX(min, 1);
    const char *tasks = sc_printf(request->arena, SC_COUNT, min);
    add(request, "-n", max > min ? sc_printf(request->arena, "%s," SC_COUNT, tasks, max) : tasks);
}

static void add_run_limit(ScRequest *request, ScEsubParams *params)
{
    gint64 minutes = count_of(params, "RLIMIT_RUN") / 60;
    const char *host = value_of(params, "HOST_SPEC");
    if (minutes <= 0)
        return;
    const char *limit = sc_minutes_argument(request->arena, minutes);
    add(request, "-W", host ? sc_printf(request->arena, "%s/%s", limit, host) : limit);
}

static void add_plain_options(ScRequest *request, ScEsubParams *params)
{
    for (gsize i = 0; i < G_N_ELEMENTS(plain_options); i++) {
        const char *name = plain_options[i][1];
        char *value = sc_strdup(request->arena, value_of(params, plain_options[i][0]));
        if (!value)
            continue;
        g_strstrip(value);
        /* An unset variable in a script gives an empty -J or -a, which asks for nothing. */
        if (!*value && (strcmp(name, "-J") == 0 || strcmp(name, "-a") == 0))
            continue;
        if (sc_option_takes_next(name) ? *value : strcmp(value, "Y") == 0)
            add(request, name, value);
        else
            assume(params, "%s, whose value makes no sense, changes nothing", plain_options[i][0]);
    }
}

/* bsub joins all -R options into one text. A select without its keyword is right at the start of
 * its own -R, but looks wrong after the text of another. So such errors are not certain. */
static void allow_for_joined_options(ScRequest *request)
{
    SC_EACH (ScDiag, diag, request->diags.list)
        diag->unsure |=
            diag->code == SC_CODE_MISPLACED_SELECT || diag->code == SC_CODE_MISSING_OPERATOR;
}

ScRequest *sc_esub_params_request(const ScEsubParams *params, const char *const *environment,
                                  gboolean with_memory_limit, GError **error)
{
    g_autoptr(ScRequest) request = sc_request_new();
    ScEsubParams own = {.arena = request->arena, .values = params->values};
    sc_list_extend(own.arena, &own.assumptions, params->assumptions);
    add_plain_options(request, &own);
    add_tasks(request, &own);
    add_run_limit(request, &own);
    if (with_memory_limit && value_of(params, "RLIMIT_RSS"))
        add(request, "-M", value_of(params, "RLIMIT_RSS"));
    if (value_of(params, "RES_REQ")) {
        add(request, "-R", value_of(params, "RES_REQ"));
        request->joined_resreq = TRUE;
    }
    sc_request_add_defaults(request, environment);
    SC_EACH (const char, reading, own.assumptions)
        sc_diag(&request->diags, SC_NOTE, SC_CODE_UNREAD_INPUT, SC_NOWHERE, "it is assumed that %s",
                reading)
            ->reading = reading;
    if (!sc_request_finalize(request, error))
        return NULL;
    allow_for_joined_options(request);
    return g_steal_pointer(&request);
}
