/* Reads the lines of bsub's parameter file, and turns them back into bsub's options. */
#include "esub/params.h"

#include "base/text.h"
#include "esub/keys.h"

#include <string.h>

/* bsub lets a very large or negative count overflow, so a count above this is probably not what was
 * typed. */
enum { MOST_PLAUSIBLE_TASKS = 1000000, MOST_ASSUMPTIONS = 5 };

void sc_esub_assume(ScEsubParams *params, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (params->assumptions.length < MOST_ASSUMPTIONS)
        sc_list_add(params->arena, &params->assumptions,
                    sc_vprintf(params->arena, format, arguments));
    va_end(arguments);
}

static void read_line(ScEsubParams *params, char *line, gint64 number)
{
    char *equals = strchr(line, '=');
    if (equals)
        *equals = '\0';
    const char *key = equals ? sc_esub_short_key(line) : NULL;
    params->partial |=
        key && (g_str_has_prefix(key, "MODIFY") || g_str_has_prefix(key, "RESTART") ||
                strcmp(equals + 1, "SUB_RESET") == 0);
    char *value = key ? sc_esub_unquote(key, equals + 1) : NULL;
    if (!value) {
        sc_esub_assume(params,
                       "line " SC_COUNT " of the parameter file, which cannot be read, "
                       "changes nothing",
                       number);
        return;
    }
    if (sc_esub_key_is_unevaluated(key))
        sc_esub_assume(params, "%.60s, which is not evaluated, changes nothing", line);
    if (!g_hash_table_insert(params->values, (char *)key, value))
        sc_esub_assume(params, "the last of the values of %.60s is the one that counts", line);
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
    sc_esub_assume(params, "%s, which is not a whole number, changes nothing", key);
    return -1;
}

ScEsubParams sc_esub_params_read(ScArena *arena, const char *text)
{
    ScEsubParams params = {.arena = arena, .values = sc_text_table(arena)};
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        char *copy = g_strstrip(sc_strndup(arena, line.text, line.length));
        if (*copy)
            read_line(&params, copy, line.number);
    }
    if (*text && !strchr("\r\n", text[strlen(text) - 1]))
        sc_esub_assume(&params, "the parameter file, which ends inside a line, is whole");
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
        sc_esub_assume(params, "%s is right, although %s differs", key, newer_key);
    return count >= 0 ? count : newer;
}

static void add_tasks(ScRequest *request, ScEsubParams *params)
{
    gint64 min = task_count(params, "NUM_PROCESSORS", "NUM_TASKS");
    gint64 max = task_count(params, "MAX_NUM_PROCESSORS", "MAX_NUM_TASKS");
    if (min < 0 && max < 0)
        return;
    if (min < 1 || min > MOST_PLAUSIBLE_TASKS || (max >= 0 && max < min))
        sc_esub_assume(params, "the number of tasks is what was typed, although that is unlikely");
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

static void add_as_it_is(ScRequest *request, ScEsubParams *params, const char *key,
                         const char *name)
{
    char *value = sc_strdup(request->arena, value_of(params, key));
    if (!value)
        return;
    g_strstrip(value);
    /* An unset variable in a script gives an empty -J or -a, which asks for nothing. */
    if (!*value && (strcmp(name, "-J") == 0 || strcmp(name, "-a") == 0))
        return;
    if (!*value && strcmp(name, "-gpu") == 0) {
        sc_esub_assume(params, "the empty %s stands for \"-gpu -\"", key);
        value = sc_strdup(request->arena, "-");
    }
    if (sc_option_takes_next(name) ? *value : strcmp(value, "Y") == 0)
        add(request, name, value);
    else
        sc_esub_assume(params, "%s, whose value makes no sense, changes nothing", key);
}

static void add_plain_options(ScRequest *request, ScEsubParams *params)
{
    for (const ScEsubKey *key = sc_esub_keys; key->name; key++) {
        if (key->option)
            add_as_it_is(request, params, sc_esub_short_key(key->name), key->option);
    }
}

/* -Is sets all three keys, and -Ip the last two. */
static void add_interactive(ScRequest *request, ScEsubParams *params)
{
    if (value_of(params, "PTY_SHELL"))
        add_as_it_is(request, params, "PTY_SHELL", "-Is");
    else if (value_of(params, "PTY"))
        add_as_it_is(request, params, "PTY", "-Ip");
    else
        add_as_it_is(request, params, "INTERACTIVE", "-I");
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
    add_interactive(request, &own);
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
